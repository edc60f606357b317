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
    pool:
      max-size: 10
      # After a database restart, every pooled connection may be dead.
      acquire-retry: ${spring.r2dbc.pool.max-size}
      max-create-connection-time: 10s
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
