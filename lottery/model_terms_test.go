package lottery_test

import (
	"fmt"
	"strings"
	"time"
)

// terms are the settings of the model's campaign that edits change.
type terms struct {
	wins, winsPerDay int
	cooldown         time.Duration
	drops            [4]modelDrop
}

type modelDrop struct {
	task, prize            string
	percent, stock, budget int // no percent is the fallback; the budget is in yuan
	even, absent           bool
	perMinute              int
}

const leastYuan, mostYuan = 1, 5

var firstTerms = terms{wins: 14, winsPerDay: 8, drops: [4]modelDrop{
	{task: "rain", prize: "cash", percent: 50, stock: 3, budget: 9, even: true},
	{task: "rain", prize: "latte", percent: 30, stock: 2, perMinute: 1},
	{task: "snow", prize: "latte", percent: 60, stock: 14, even: true},
	{task: "snow", prize: "card", stock: 35},
}}

// text is the campaign file. What it fixes, the model knows by heart.
func (t terms) text() string {
	limits := ""
	if t.wins > 0 {
		limits += fmt.Sprint(", wins: ", t.wins)
	}
	if t.winsPerDay > 0 {
		limits += fmt.Sprint(", wins_per_day: ", t.winsPerDay)
	}
	if t.cooldown > 0 {
		limits += fmt.Sprint(", cooldown: ", t.cooldown)
	}
	drops := map[string][]string{}
	for _, drop := range t.drops {
		if !drop.absent {
			drops[drop.task] = append(drops[drop.task], drop.text())
		}
	}
	return fmt.Sprintf(`
rounds: ["11:00-13:00", "23:00-01:00"]
limits: {max_speed: 36, max_accuracy: 50%s}
prizes:
  - {id: cash, name: Cash, kind: cash, min: %d, max: %d, per_user_per_day: 2}
  - {id: latte, name: Latte, kind: coupon, cooldown: 1m, rate: 2/m}
  - {id: card, name: Card, kind: item, per_user: 4}
tasks:
  - {id: rain, pois: stores, per: [district, round], tries: 2, drops: [%s]}
  - {id: snow, pois: stores, drops: [%s]}`, limits, leastYuan, mostYuan, strings.Join(drops["rain"], ", "), strings.Join(drops["snow"], ", "))
}

func (d modelDrop) text() string {
	text := fmt.Sprintf("{prize: %s, stock: %d", d.prize, d.stock)
	if d.percent == 0 {
		text += ", fallback: true"
	} else {
		text += fmt.Sprint(", chance: 0.", d.percent)
	}
	if d.prize == "cash" {
		text += fmt.Sprint(", budget: ", d.budget)
	}
	if d.even {
		text += ", pace: even"
	} else if d.perMinute > 0 {
		text += fmt.Sprintf(", pace: %d/m", d.perMinute)
	}
	return text + "}"
}

type span struct{ start, end time.Time }

func chinaTime(t time.Time) time.Time { return t.In(time.FixedZone("", 8*60*60)) }

// modelRounds lists the rounds. The campaign's start and end cut the first and the last in half.
func modelRounds() []span {
	hour := func(n int) time.Time { return time.Date(2027, 2, 1, n-8, 0, 0, 0, time.UTC) }
	rounds := []span{{hour(0), hour(1)}}
	for midnight := 0; midnight < 120; midnight += 24 {
		rounds = append(rounds, span{hour(midnight + 11), hour(midnight + 13)}, span{hour(midnight + 23), hour(min(midnight+25, 120))})
	}
	return rounds
}

// openMillis returns how much of some rounds lies before now, and their whole length.
func openMillis(now time.Time, rounds ...span) (elapsed, all int64) {
	for _, round := range rounds {
		length := round.end.Sub(round.start).Milliseconds()
		elapsed, all = elapsed+min(length, max(0, now.Sub(round.start).Milliseconds())), all+length
	}
	return elapsed, all
}
