# An ordinary Quartz cluster. Nothing here changes with the move.
spring:
  main.banner-mode: off
  quartz:
    job-store-type: jdbc
    wait-for-jobs-to-complete-on-shutdown: true
    properties:
      org.quartz.scheduler.instanceName: Meters
      org.quartz.scheduler.instanceId: ${node}
      org.quartz.jobStore.driverDelegateClass: org.quartz.impl.jdbcjobstore.PostgreSQLDelegate
      org.quartz.jobStore.isClustered: true
      org.quartz.jobStore.clusterCheckinInterval: 500
      org.quartz.jobStore.acquireTriggersWithinLock: true
