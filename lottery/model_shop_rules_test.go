package lottery_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/lottery"
)

// This is a second model, of a chain's campaign: items that are spent, grants, codes, audiences,
// days and pools for each store. Like the first, it works every answer out from the past rolls.

// shopTerms are the settings that edits change.
type shopTerms struct {
	triesPerDay          int
	localsOnly, members  bool   // the audiences of the campaign and of the booth
	days, rainDays       string // as in the file; "" is every day
	rainTickets          int    // what the rain costs
	swapStamps, showOnly int    // what the swap costs, and the tickets that it requires
	swapTries            int
	stock, budget, step  int // of the rain's cash, in yuan
	weights              [3]int
	northWeight          int
}

var firstShopTerms = shopTerms{triesPerDay: 12, rainTickets: 1, swapStamps: 2, showOnly: 1, stock: 2, budget: 8, step: 1, weights: [3]int{1, 2, 1}, northWeight: 2}

const shopLeastYuan, shopMostYuan, boothStock, stampsPerPlayer = 2, 8, 7, 5

func (t shopTerms) text() string {
	optional := func(given bool, format string, args ...any) string {
		if !given {
			return ""
		}
		return fmt.Sprintf(format, args...)
	}
	return fmt.Sprintf(`
test: true
rounds: ["10:00-14:00", "22:00-02:00"]
limits: {max_speed: 36%s}%s%s
prizes:
  - {id: ticket, kind: item}
  - {id: stamp, kind: item, per_user: %d}
  - {id: mug, kind: item}
  - {id: cash, kind: cash, min: %d, max: %d, step: %d}
tasks:
  - {id: purchase, claim: grant, drops: [{prize: ticket, chance: 0.8, stock: 9999}]}
  - {id: booth, pois: stores, claim: scan, tries: 2, per: [district, round], weights: {north: %d}%s, drops: [{prize: stamp, chance: 0.8, stock: %d}]}
  - {id: swap, claim: anywhere, costs: {stamp: %d}%s%s, drops: [{prize: mug, chance: 0.5, stock: 9999}]}
  - {id: rain, pois: stores, claim_radius: 30, per: [poi, round], weights: {a: %d, b: %d, c: %d}%s%s, drops: [{prize: cash, chance: 0.6, stock: %d, budget: %d}]}`,
		optional(t.triesPerDay > 0, ", tries_per_day: %d", t.triesPerDay), optional(t.localsOnly, "\naudience: [local]"), optional(t.days != "", "\ndays: [%s]", t.days),
		stampsPerPlayer, shopLeastYuan, shopMostYuan, t.step,
		t.northWeight, optional(t.members, ", audience: [member, staff]"), boothStock,
		t.swapStamps, optional(t.showOnly > 0, ", requires: {ticket: %d, stamp: 1}", t.showOnly), optional(t.swapTries > 0, ", tries: %d", t.swapTries),
		t.weights[0], t.weights[1], t.weights[2], optional(t.rainTickets > 0, ", costs: {ticket: %d}", t.rainTickets), optional(t.rainDays != "", ", days: [%s]", t.rainDays),
		t.stock, t.budget)
}

func (t shopTerms) costs(task string) map[string]int {
	return map[string]map[string]int{"rain": {"ticket": t.rainTickets}, "swap": {"stamp": t.swapStamps}}[task]
}

// tries is 0 for no limit.
func (t shopTerms) tries(task string) int {
	if task == "rain" && t.rainTickets == 0 {
		return 1
	}
	return map[string]int{"booth": 2, "swap": t.swapTries}[task]
}

// stockAt returns the stock of the pool from which a draw takes.
func (t shopTerms) stockAt(q lottery.Request) int {
	switch {
	case q.Task == "rain":
		return t.stock * t.weights[q.POI[0]-'a']
	case q.Task == "booth" && q.Place.District == "north":
		return boothStock * t.northWeight
	case q.Task == "booth":
		return boothStock
	}
	return 9999
}

// cashLeft returns what a pool of the rain has yet to pay, in fen, and whether its packets can hold just that.
func (t shopTerms) cashLeft(q lottery.Request, pool []shopRoll) (money int, payable bool) {
	packets, money := t.stockAt(q)-len(pool), 100*t.budget*t.weights[q.POI[0]-'a']
	for _, roll := range pool {
		money -= int(roll.Award.AmountMinor)
	}
	return money, 100*shopLeastYuan*packets <= money && money <= 100*shopMostYuan*packets && money%(100*t.step) == 0
}

// roundAt returns the start of the task's open round, or zero. A round belongs to the day on which it begins.
func (t shopTerms) roundAt(task string, now time.Time) time.Time {
	for _, start := range shopRounds() {
		day := strings.ToLower(chinaTime(start).Weekday().String()[:3])
		listed := (t.days == "" || strings.Contains(t.days, day)) && (task != "rain" || t.rainDays == "" || strings.Contains(t.rainDays, day))
		if listed && !now.Before(start) && now.Before(start.Add(4*time.Hour)) && chinaTime(now).Day() < 6 {
			return start
		}
	}
	return time.Time{}
}

// shopRounds lists the starts of the rounds, from Monday morning to Friday night.
func shopRounds() (starts []time.Time) {
	for half := range 10 {
		starts = append(starts, time.Date(2027, 2, 1, 10-8+12*half, 0, 0, 0, time.UTC))
	}
	return starts
}

type shopRoll struct {
	lottery.Request
	outcome
	round, clock time.Time
	paid         map[string]int
	// counted says that tries_per_day was in force.
	counted bool
}

type shopGuess struct {
	player string
	hour   int64
}

type shopModel struct {
	terms   shopTerms
	rolls   []shopRoll
	guesses []shopGuess
	codes   map[string]string // by POI
	paused  map[lottery.Point]bool
}

func (m *shopModel) where(keep func(shopRoll) bool) []shopRoll {
	return slices.DeleteFunc(slices.Clone(m.rolls), func(r shopRoll) bool { return !keep(r) })
}

func (m *shopModel) held(player string) map[string]int {
	held := map[string]int{}
	for _, roll := range m.where(func(r shopRoll) bool { return r.Player == player }) {
		for item, count := range roll.paid {
			held[item] -= count
		}
		if roll.Award != nil && roll.word != "cash" {
			held[roll.word]++
		}
	}
	maps.DeleteFunc(held, func(_ string, count int) bool { return count == 0 })
	return held
}

func (m *shopModel) triesOn(player string, day time.Time) int {
	return len(m.where(func(r shopRoll) bool {
		return r.Player == player && r.counted && chinaTime(r.clock).Day() == chinaTime(day).Day()
	}))
}

// pool returns the wins from the pool of a draw in a round.
func (m *shopModel) pool(q lottery.Request, round time.Time) []shopRoll {
	return m.where(func(r shopRoll) bool {
		if r.Award == nil || r.Task != q.Task {
			return false
		}
		return q.Place == nil || r.round.Equal(round) && (q.Task == "rain" && r.POI == q.POI || q.Task == "booth" && r.Place.District == q.Place.District)
	})
}

func (m *shopModel) answerTo(q lottery.Request) []shopRoll {
	return m.where(func(r shopRoll) bool { return r.Player == q.Player && r.Key == q.Key && r.Grant == q.Grant })
}

// predict returns a refusal's code with the reason for it, "replay", or "" for a roll.
func (m *shopModel) predict(q lottery.Request, now time.Time) string {
	t, round, groups := m.terms, m.terms.roundAt(q.Task, now), q.Groups.Names()
	own := m.where(func(r shopRoll) bool { return r.Player == q.Player })
	count := func(keep func(shopRoll) bool) int {
		return len(m.where(func(r shopRoll) bool { return r.Player == q.Player && keep(r) }))
	}
	guesses := slices.DeleteFunc(slices.Clone(m.guesses), func(g shopGuess) bool { return g != shopGuess{q.Player, now.Unix() / 3600} })
	switch first := m.answerTo(q); {
	case len(first) > 0 && first[0].Task == q.Task && first[0].POI == q.POI:
		return "replay"
	case len(first) > 0:
		return "key_reused"
	case q.Grant != (q.Task == "purchase"):
		return "not_eligible by claim"
	case !q.Grant && t.localsOnly && !slices.Contains(groups, "local"),
		q.Task == "booth" && t.members && !slices.Contains(groups, "member") && !slices.Contains(groups, "staff"):
		return "not_eligible by audience"
	case m.paused[lottery.Point{Campaign: "spring", Task: q.Task, POI: q.POI}]:
		return "not_live by pause"
	case q.Task == "rain" && q.POI == "d":
		return "not_live without pools"
	case round.IsZero() && !(shopTerms{}).roundAt(q.Task, now).IsZero():
		return "not_live by day"
	case round.IsZero():
		return "not_live"
	case q.Task == "booth" && len(guesses) >= 20:
		return "limit_reached by guesses"
	case q.Task == "booth" && q.Code != m.codes[q.POI]:
		return "wrong_code"
	case q.Task == "rain" && geo.Distance(q.Fix.Point, q.Place.Point) > 30:
		return "too_far"
	case q.Task == "rain" && hurries(own, q.Fix.Point, now):
		return "too_fast"
	case t.tries(q.Task) > 0 && count(func(r shopRoll) bool { return r.Task == q.Task && r.POI == q.POI && r.round.Equal(round) }) >= t.tries(q.Task):
		return "already_tried"
	case m.missing(q) != "":
		return "missing_items"
	case !q.Grant && t.triesPerDay > 0 && m.triesOn(q.Player, now) >= t.triesPerDay:
		return "limit_reached by day"
	case m.empty(q, round):
		return "sold_out " + q.Task
	case q.Task == "booth" && count(func(r shopRoll) bool { return r.word == "stamp" }) >= stampsPerPlayer:
		return "limit_reached by wins" // however many are spent
	}
	return ""
}

// hurries reports whether a player has come faster than 10 m/s. Only the rain takes a position.
func hurries(own []shopRoll, to geo.Point, now time.Time) bool {
	var meters float64
	var seen time.Time
	for _, roll := range own {
		if roll.Task == "rain" {
			meters, seen = geo.Distance(roll.Fix.Point, to), slices.MaxFunc([]time.Time{seen, roll.clock}, time.Time.Compare)
		}
	}
	return meters > 500 && meters > 10*now.Sub(seen).Seconds()
}

// missing lists what the player lacks, as a refusal prints it.
func (m *shopModel) missing(q lottery.Request) string {
	needs, held := m.terms.costs(q.Task), m.held(q.Player)
	if q.Task == "swap" {
		needs["ticket"] = m.terms.showOnly
	}
	var lacks []string
	for _, item := range slices.Sorted(maps.Keys(needs)) {
		if needs[item] > held[item] {
			lacks = append(lacks, fmt.Sprintf("{%s %d}", item, needs[item]-held[item]))
		}
	}
	return strings.Join(lacks, " ")
}

func (m *shopModel) empty(q lottery.Request, round time.Time) bool {
	pool, payable := m.pool(q, round), true
	if q.Task == "rain" {
		_, payable = m.terms.cashLeft(q, pool)
	}
	return len(pool) >= m.terms.stockAt(q) || !payable
}

// record adds a roll, and checks its cash.
func (m *shopModel) record(q lottery.Request, got outcome, now time.Time) error {
	t, round := m.terms, m.terms.roundAt(q.Task, now)
	m.rolls = append(m.rolls, shopRoll{q, got, round, now, t.costs(q.Task), t.triesPerDay > 0 && !q.Grant})
	if got.word != "cash" {
		return nil
	}
	amount := int(got.Award.AmountMinor)
	if _, payable := t.cashLeft(q, m.pool(q, round)); !payable || amount < 100*shopLeastYuan || amount > 100*shopMostYuan || amount%(100*t.step) != 0 {
		return fmt.Errorf("%+v is out of bounds or off the step, or leaves a budget that cannot be met", got.Award)
	}
	return nil
}

// allows says whether an edit keeps every pool within its ceilings, and payable unless it is past drawing from.
func (m *shopModel) allows(next shopTerms, now time.Time) bool {
	for _, win := range m.where(func(r shopRoll) bool { return r.Award != nil && r.Place != nil }) {
		pool := m.pool(win.Request, win.round)
		if len(pool) > next.stockAt(win.Request) {
			return false
		}
		if win.Task == "rain" {
			past := win.round.Unix() < now.Unix() && next.roundAt("rain", now) != win.round
			if money, payable := next.cashLeft(win.Request, pool); money < 0 || !payable && !past {
				return false
			}
		}
	}
	return true
}
