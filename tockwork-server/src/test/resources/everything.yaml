# Uses every key of the schema.
$schema: jobs.schema.json
x-quick: &quick
  timeout: 30s

defaults:
  zone: Europe/Berlin
  retry: {times: 3}
  env: {STAGE: test}

calendars:
  closed:
    weekdays: [sat, sun]
    dates: ["2027-03-29"]
    annualDays: [12-25]
    daysOfMonth: [13]
    ics: holidays.ics
  maintenance:
    dailyRanges: [{from: "22:00", to: "06:00"}]
    between: [{from: "2027-03-27T10:00:00Z", to: "2027-03-27T12:00:00Z"}]
    crons: [{cron: "* 7 * * *", dialect: unix}]
    and: [{zone: Asia/Tokyo, dates: ["2027-06-01"]}]

jobs:
  - name: nightly
    cron: "30 2 * * *"
    http:
      url: http://127.0.0.1:9000/report
      method: PUT
      headers: {Authorization: "Bearer ${env:REPORT_TOKEN}"}
      body: {pages: 3}
      connectTimeout: 1s
      timeout: 2s
      success: [2xx, 404]
      followRedirects: true
  - name: 月次レポート
    <<: *quick
    cron: "0 0 9 ? * 2"
    dialect: quartz
    zone: Asia/Tokyo
    command: [echo, héllo]
    env: {COUNT: 3}
    directory: work
    input: text
  - name: workdays
    cron: "0 9 * * *"
    excluding: [closed]
    command: "true"
  - name: moved
    cron: "0 9 27 * *"
    excluding: closed
    moveExcluded: true
    command: "true"
  - name: hourly
    every: 1h
    start: "2027-03-27T05:00:00Z"
    end: "2027-03-27T12:00:00Z"
    excluding: maintenance
    command: "true"
  - name: window
    every: 4h
    window: {from: "09:00", to: "13:00", days: [mon]}
    command: "true"
  - name: monthly
    period: 1m
    start: "2027-03-31T07:00:00Z"
    maxFirings: 2
    command: "true"
  - name: poll
    delay: 10m
    command: "true"
  - name: last-friday
    rrule: FREQ=MONTHLY;BYDAY=-1FR;BYHOUR=9;BYMINUTE=0;BYSECOND=0
    command: "true"
  - name: custom
    custom: {kind: after-days, config: "2"}
    command: "true"
  - name: by-hand
    manual: true
    command: "true"
  - name: policies
    every: 1d
    enabled: false
    group: reports
    jitter: 5m
    overlap: queue
    missed: run-all
    missedLimit: 2d
    priority: 7
    exclusion: printer
    tag: gpu
    timeout: 10m
    retry: {delay: 5s, maxDelay: 1m}
    lease: 30s
    atMostOnce: true
    limit: {concurrency: 4, perNode: 2, perExclusion: 3, rate: {starts: 10, per: 1m}}
    command: "true"
