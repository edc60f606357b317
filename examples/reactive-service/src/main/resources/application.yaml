messages:
  database: localhost:5432/messages
  user: postgres
  password: ""
  gateway: http://localhost:9000/send
  emails:
    cron: 0 */5 * * * *
    timeout: 4m
  texts:
    cron: 0 * * * * *
    timeout: 50s
  purge:
    cron: 0 30 3 * * *

tockwork:
  zone: UTC
  tables:
    mode: verify

spring:
  r2dbc:
    url: r2dbc:postgresql://${messages.database}
    username: ${messages.user}
    password: ${messages.password}
  # Liquibase is the only user of JDBC.
  liquibase:
    url: jdbc:postgresql://${messages.database}
    user: ${messages.user}
    password: ${messages.password}
    analytics-enabled: false

management:
  endpoints:
    web:
      exposure:
        include: health, prometheus
