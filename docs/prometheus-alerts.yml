# Example alerts. Fit the thresholds to your jobs; docs/observability.md describes the metrics.
#
# Every node reports the same tockwork_jobs_* and tockwork_schedule_* values, so these rules take their max, never their
# sum. max also passes over the NaN of a node that cannot reach the database.
groups:
  - name: tockwork
    rules:
      - alert: TockworkJobRunsTooLong
        expr: max by (job, type) (tockwork_jobs_running_age_seconds) > 3600
        labels: {severity: warning}
        annotations:
          summary: 'A job of type {{ $labels.type }} has been running for {{ $value | humanizeDuration }}'

      - alert: TockworkHandlerHung
        expr: tockwork_node_hung > 0
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: '{{ $value }} handlers on {{ $labels.instance }} ignored their cancellation; the log has their stacks'

      - alert: TockworkJobsLate
        expr: max by (job, type) (tockwork_jobs_due_age_seconds) > 300
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: 'A job of type {{ $labels.type }} has been due for {{ $value | humanizeDuration }}'

      - alert: TockworkJobsUnhandled
        expr: max by (job, type) (tockwork_jobs_unhandled) == 1
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: 'Jobs of type {{ $labels.type }} are due, and no live node handles them'

      - alert: TockworkJobsFailed
        expr: max by (job, type) (tockwork_jobs_failed) > 0
        labels: {severity: warning}
        annotations:
          summary: '{{ $value }} jobs of type {{ $labels.type }} wait to be retried or discarded'

      - alert: TockworkRunsFailing
        expr: >-
          sum by (job, type) (rate(tockwork_runs_total{result="failed"}[10m]))
          / sum by (job, type) (rate(tockwork_runs_total[10m])) > 0.2
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: '{{ $value | humanizePercentage }} of the runs of type {{ $labels.type }} fail'

      - alert: TockworkScheduleFailing
        expr: max by (job, schedule) (tockwork_schedule_failures{state="active"}) >= 3
        labels: {severity: warning}
        annotations:
          summary: 'Schedule {{ $labels.schedule }} has failed {{ $value }} times in a row'

      # For schedules that fire at least daily. Give the others a rule each.
      - alert: TockworkScheduleSilent
        expr: max by (job, schedule) (tockwork_schedule_success_age_seconds{state="active"}) > 26 * 3600
        labels: {severity: warning}
        annotations:
          summary: 'Schedule {{ $labels.schedule }} has had no success for {{ $value | humanizeDuration }}'

      - alert: TockworkNodeStalled
        expr: tockwork_node_stalled == 1
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: '{{ $labels.instance }} cannot renew its lease, and starts no jobs'

      - alert: TockworkStatisticsStale
        expr: min by (job) (tockwork_statistics_age_seconds) > 120
        labels: {severity: critical}
        annotations:
          summary: 'No node can read the statistics, so the alerts on jobs and schedules are blind'

      - alert: TockworkStatisticsTruncated
        expr: max by (job) (tockwork_statistics_truncated) == 1
        labels: {severity: info}
        annotations:
          summary: 'Some job types or schedules have no gauges, and so no alerts'
