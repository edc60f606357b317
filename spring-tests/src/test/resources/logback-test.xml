<configuration>
  <include resource="org/springframework/boot/logging/logback/defaults.xml"/>
  <include resource="org/springframework/boot/logging/logback/console-appender.xml"/>
  <!-- Many tests make start-up fail, and check the message themselves. -->
  <logger name="org.springframework.boot.SpringApplication" level="off"/>
  <!-- And many make a job fail. -->
  <logger name="dev.tockwork.engine.node.Verdicts" level="off"/>
  <root level="error">
    <appender-ref ref="CONSOLE"/>
  </root>
</configuration>
