<?xml version="1.0" encoding="UTF-8"?>
<beans xmlns="http://www.springframework.org/schema/beans" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
       xmlns:p="http://www.springframework.org/schema/p"
       xsi:schemaLocation="http://www.springframework.org/schema/beans https://www.springframework.org/schema/beans/spring-beans.xsd">
  <bean id="greeting" class="org.springframework.scheduling.quartz.JobDetailFactoryBean"
        p:jobClass="dev.tockwork.springtests.Greeting" p:durability="true">
    <property name="jobDataAsMap">
      <map>
        <entry key="name" value="XML"/>
      </map>
    </property>
  </bean>

  <bean id="once" class="org.springframework.scheduling.quartz.SimpleTriggerFactoryBean"
        p:jobDetail-ref="greeting" p:repeatCount="0"/>

  <bean id="executor" class="org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor" p:corePoolSize="2"/>

  <bean id="stored" class="org.springframework.scheduling.quartz.SchedulerFactoryBean"
        p:dataSource-ref="dataSource" p:transactionManager-ref="transactionManager" p:taskExecutor-ref="executor"
        p:triggers-ref="once">
    <property name="jobFactory">
      <bean class="org.springframework.scheduling.quartz.SpringBeanJobFactory"/>
    </property>
  </bean>

  <bean id="inMemory" class="org.springframework.scheduling.quartz.SchedulerFactoryBean"/>
</beans>
