<configuration>
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <encoder>
      <pattern>%msg%n</pattern>
    </encoder>
  </appender>
  <logger name="io.zonky" level="warn"/>
  <root level="info">
    <appender-ref ref="console"/>
  </root>
</configuration>
