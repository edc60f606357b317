<!-- Logback is here for its MDC. The tests provoke failures, so it prints nothing. -->
<configuration>
  <root level="OFF"/>
</configuration>
