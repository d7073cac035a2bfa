# A chain's New Year. Each purchase earns a ticket, each ticket buys a roll in a
# store, and five different cards swap for cash. It runs on stores.csv, as the set stores.
id: new-year
name: Five blessings
time_zone: Europe/Berlin
announce: 2027-01-25 09:00
start: 2027-02-01 00:00
end: 2027-02-15 00:00
currency: EUR
limits: {tries_per_day: 30}
merchants:
  - {id: chain, name: Corner Coffee}
prizes:
  - {id: ticket, name: Ticket, kind: item}
  - {id: luck, name: Luck card, kind: item}
  - {id: health, name: Health card, kind: item}
  - {id: joy, name: Joy card, kind: item}
  - {id: peace, name: Peace card, kind: item}
  - {id: wealth, name: Wealth card, kind: item, per_user: 1}
  - {id: latte, name: Free latte, kind: coupon, merchant: chain, valid_for: 7d, redeem_at: stores}
  - {id: grand, name: Grand prize, kind: cash, min: 20, max: 88, step: 1, per_user: 1}
tasks:
  - id: purchase # the till's server grants it, with the receipt's number as the key
    name: Thank you for your purchase
    claim: grant
    drops: [{prize: ticket, chance: 1, stock: 100000}]
  - id: welcome
    name: A gift for members
    claim: anywhere
    audience: [member]
    drops: [{prize: ticket, chance: 1, stock: 5000}]
  - id: wheel
    name: Draw a card
    pois: stores
    claim_radius: 50
    costs: {ticket: 1}
    per: [poi] # every store has this stock, and the busy one by the station three times as much
    weights: {s2: 3}
    drops:
      - {prize: luck, chance: 25%, stock: 5000}
      - {prize: health, chance: 25%, stock: 5000}
      - {prize: joy, chance: 20%, stock: 4000}
      - {prize: peace, chance: 15%, stock: 3000}
      - {prize: wealth, chance: 5%, stock: 4} # the rare card: 20 in all, one for each grand prize
      - {prize: latte, chance: 5%, stock: 100}
  - id: swap
    name: Swap five cards
    claim: anywhere
    costs: {luck: 1, health: 1, joy: 1, peace: 1, wealth: 1}
    drops: [{prize: grand, chance: 1, stock: 20, budget: 1000}]
