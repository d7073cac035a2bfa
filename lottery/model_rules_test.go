package lottery_test

import (
	"fmt"
	"slices"
	"time"

	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/lottery"
)

var behind = lottery.ErrBehind.Error()

// model is the rules written a second time, slowly and plainly. It keeps no
// counters, and works out every answer from the list of past rolls.
type model struct {
	terms     terms
	published []time.Time     // of each revision
	stopped   map[string]bool // blocked players, paused tasks, and "" for the campaign
	rolls     history
}

type pastRoll struct {
	lottery.Request
	outcome
	round span
	clock time.Time
	// wonAt never goes back for one player, even if the clock does.
	wonAt time.Time
}

type history []pastRoll

func (h history) where(keep func(pastRoll) bool) (kept history) {
	for _, roll := range h {
		if keep(roll) {
			kept = append(kept, roll)
		}
	}
	return kept
}

func (h history) by(player string) history {
	return h.where(func(r pastRoll) bool { return r.Player == player })
}

func (h history) wins() history { return h.where(func(r pastRoll) bool { return r.Award != nil }) }

func (h history) of(prize string) history {
	return h.where(func(r pastRoll) bool { return r.word == prize })
}

func (h history) pool(d modelDrop, district string, round span) history {
	return h.of(d.prize).where(func(r pastRoll) bool {
		return r.Task == d.task && (d.task == "snow" || r.Place.District == district && r.round == round)
	})
}

// latest returns the furthest that the clock has been, at these rolls or now.
func (h history) latest(now time.Time) time.Time {
	for _, roll := range h {
		if roll.clock.After(now) {
			now = roll.clock
		}
	}
	return now
}

// limit names the quota that these wins have used up, if any.
func (h history) limit(total, daily int, cooldown time.Duration, at time.Time) string {
	today := h.where(func(r pastRoll) bool { return chinaTime(r.wonAt).YearDay() == chinaTime(at).YearDay() })
	switch {
	case total > 0 && len(h) >= total, daily > 0 && len(today) >= daily:
		return "limit_reached"
	case len(h) > 0 && at.Sub(h[len(h)-1].wonAt) < cooldown:
		return "cooling_down"
	}
	return ""
}

// bursts reports whether one more win would put more into some stretch of time
// than a full bucket and its refill.
func (h history) bursts(perMinute int, now time.Time) bool {
	for i := range h {
		stretch := h.latest(now).Sub(h[:i].latest(h[i].clock))
		if perMinute > 0 && len(h)-i+1 > perMinute+int(stretch*time.Duration(perMinute)/time.Minute) {
			return true
		}
	}
	return false
}

// payable reports whether the rest of a pool can issue its stock and spend its budget exactly.
func (h history) payable(d modelDrop) bool {
	packets, money := int64(d.stock-len(h)), int64(100*d.budget)
	for _, roll := range h {
		money -= roll.Award.AmountMinor
	}
	return d.prize != "cash" || 100*leastYuan*packets <= money && money <= 100*mostYuan*packets
}

func roundAt(now time.Time) span {
	for _, round := range modelRounds() {
		if !now.Before(round.start) && now.Before(round.end) {
			return round
		}
	}
	return span{}
}

func (m *model) answerTo(q lottery.Request) *pastRoll {
	if i := slices.IndexFunc(m.rolls, func(r pastRoll) bool { return r.Player == q.Player && r.Key == q.Key }); i >= 0 {
		return &m.rolls[i]
	}
	return nil
}

// predict returns every answer that a draw may get.
func (m *model) predict(q lottery.Request, now time.Time) []string {
	if word := m.refusal(q, now); word != "" {
		return []string{word}
	}
	var possible, closed []string
	rest, percent := "missed", 0
	for _, drop := range m.terms.drops {
		if drop.task != q.Task || drop.absent {
			continue
		}
		if why := m.closed(drop, q, now); why != "" {
			closed = append(closed, why)
		} else if possible, percent = append(possible, drop.prize), percent+drop.percent; drop.percent == 0 {
			rest = drop.prize
		}
	}
	closed = slices.DeleteFunc(closed, func(why string) bool { return why == "sold_out" })
	switch {
	case len(possible) > 0 && percent < 100:
		return append(possible, rest)
	case len(possible) > 0:
		return possible
	case len(closed) == 0:
		return []string{"sold_out"}
	case slices.Contains(closed, "held_back"):
		return []string{"held_back"}
	}
	return closed
}

func (m *model) refusal(q lottery.Request, now time.Time) string {
	first, round, own := m.answerTo(q), roundAt(now), m.rolls.by(q.Player)
	tried := own.where(func(r pastRoll) bool { return r.Task == q.Task && r.POI == q.POI && r.round == round })
	movedMeters := 0.0
	if len(own) > 0 {
		movedMeters = geo.Distance(own[len(own)-1].Fix.Point, q.Fix.Point)
	}
	switch {
	case first != nil && first.POI == q.POI:
		return "replay"
	case first != nil:
		return "key_reused"
	case int(q.Revision) < len(m.published) && now.Sub(m.published[q.Revision]) >= 30*time.Second:
		return behind
	case q.Task == "hail":
		return "not_found"
	case m.stopped[q.Player]:
		return "blocked"
	case m.stopped[""], m.stopped[q.Task], round == span{}, q.Task == "rain" && q.Place.District == "east":
		return "not_live"
	case q.Fix.AccuracyMeters == nil || *q.Fix.AccuracyMeters > 50:
		return "inaccurate"
	case geo.Distance(q.Fix.Point, q.Place.Point) > 100:
		return "too_far"
	case movedMeters > 500 && movedMeters > 10*now.Sub(own.latest(time.Time{})).Seconds():
		return "too_fast"
	case len(tried) >= map[string]int{"rain": 2, "snow": 1}[q.Task]:
		return "already_tried"
	}
	return own.wins().limit(m.terms.wins, m.terms.winsPerDay, m.terms.cooldown, own.wins().latest(now))
}

// closed says why a drop is not open to a draw, if it is not.
func (m *model) closed(d modelDrop, q lottery.Request, now time.Time) string {
	pool, own := m.rolls.pool(d, q.Place.District, roundAt(now)), m.rolls.by(q.Player).wins()
	if len(pool) >= d.stock || !pool.payable(d) {
		return "sold_out"
	}
	total, daily, cooldown := map[string]int{"card": 4}, map[string]int{"cash": 2}, map[string]time.Duration{"latte": time.Minute}
	if why := own.of(d.prize).limit(total[d.prize], daily[d.prize], cooldown[d.prize], own.latest(now)); why != "" {
		return why
	}
	elapsed, all := openMillis(now, modelRounds()...)
	if d.task == "rain" {
		elapsed, all = openMillis(now, roundAt(now))
	}
	if d.even && int64(len(pool)) >= 1+int64(d.stock)*elapsed/all ||
		pool.bursts(d.perMinute, now) || d.prize == "latte" && m.rolls.of("latte").bursts(2, now) {
		return "held_back"
	}
	return ""
}

// record adds a roll, and checks what its award holds.
func (m *model) record(q lottery.Request, got outcome, now time.Time) error {
	m.rolls = append(m.rolls, pastRoll{q, got, roundAt(now), now, m.rolls.by(q.Player).wins().latest(now)})
	if got.Award == nil {
		return nil
	}
	if count := len(m.rolls.by(q.Player).of(got.word)); int64(count) != got.Award.NthOfPrize {
		return fmt.Errorf("%+v is the player's number %d", got.Award, count)
	}
	cash, amount := m.terms.drops[0], got.Award.AmountMinor
	if got.word == "cash" && (amount < 100*leastYuan || amount > 100*mostYuan || !m.rolls.pool(cash, q.Place.District, roundAt(now)).payable(cash)) {
		return fmt.Errorf("%+v is out of bounds, or leaves a budget that cannot be met", got.Award)
	}
	return nil
}

// allows says whether an edit keeps every pool within its ceilings, and
// payable unless its round is over.
func (m *model) allows(next terms, now time.Time) bool {
	for _, drop := range next.drops {
		for _, win := range m.rolls.of(drop.prize).where(func(r pastRoll) bool { return r.Task == drop.task && !drop.absent }) {
			pool, spent := m.rolls.pool(drop, win.Place.District, win.round), int64(0)
			for _, roll := range pool {
				spent += roll.Award.AmountMinor
			}
			if len(pool) > drop.stock || spent > int64(100*drop.budget) || now.Before(win.round.end) && !pool.payable(drop) {
				return false
			}
		}
	}
	return true
}
