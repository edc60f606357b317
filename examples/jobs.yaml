# yaml-language-server: $schema=../tockwork-server/src/main/resources/dev/tockwork/server/jobs.schema.json
#
#   ./tockwork validate examples/jobs.yaml
#   ./tockwork serve examples/jobs.yaml

defaults:
  zone: Europe/Berlin

calendars:
  closed:
    weekdays: [sat, sun]
    annualDays: [01-01, 12-25, 12-26]

jobs:
  - name: tick
    every: 2s
    command: [date]

  # Fails at first and succeeds when it is retried, so that the dashboard has something to explain.
  - name: flaky
    every: 30s
    retry: {times: 3, delay: 3s}
    command: |
      if [ "$TOCKWORK_ATTEMPT" = 1 ]; then echo "the printer is on fire" >&2; exit 1; fi
      echo "printed on attempt $TOCKWORK_ATTEMPT"

  - name: disk-usage
    cron: "*/5 * * * *"
    timeout: 30s
    command: [df, -h, .]

  # Point it at an endpoint of yours. A header can hold a secret: Authorization: "Bearer ${env:REPORT_TOKEN}"
  - name: nightly-report
    cron: "30 2 * * *"
    excluding: closed
    http:
      url: http://127.0.0.1:9000/report
      method: POST
      body: {format: pdf}

  # Runs when it is asked to: ./tockwork run hello
  - name: hello
    manual: true
    command: [echo, Hello]
