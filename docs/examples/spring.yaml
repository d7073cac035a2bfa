id: spring
name: Spring rain
time_zone: Europe/Berlin
start: 2026-12-01 00:00
end: 2036-01-01 00:00
prizes:
  - {id: card, name: Lucky card, kind: item}
tasks:
  - id: rain
    pois: stores
    drops:
      - {prize: card, chance: 0.5, stock: 1000}
