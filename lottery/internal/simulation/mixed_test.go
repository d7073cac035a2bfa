package simulation

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"
)

func TestAnyMixOfKeysKeepsTheBooks(t *testing.T) {
	for seed := range uint64(200) {
		dice := rand.New(rand.NewPCG(seed, 0))
		oneOf := func(choices ...string) string { return choices[dice.IntN(len(choices))] }
		var list []string
		for i := range 4 {
			where := "pois: shops, " + oneOf("", "claim: scan, ") + oneOf("", "districts: [d0, d1], ") +
				oneOf("", "per: [poi], ", "per: [poi, round], weights: {p0: 0, p1: 3}, ", "per: [district, round], weights: points, ")
			list = append(list, fmt.Sprintf("{id: t%d, %s%s%s%s%sdrops: [{prize: %s, chance: 0.6, stock: %s%s}, {prize: mug, chance: 0.1, stock: 9}]}", i,
				oneOf(where, where, "claim: anywhere, ", "claim: grant, per: [round], "),
				oneOf("", "", "costs: {ticket: 1}, ", "costs: {pin: 2}, requires: {ticket: 1}, ", "requires: {pin: 1}, "),
				oneOf("", "tries: 2, "), oneOf("", "", "audience: [vip], "), oneOf("", "", "start: 2027-02-01 20:30, ", "end: 2027-02-02 12:10, "),
				oneOf("ticket", "pin"), oneOf("2", "40", "9999"), oneOf("", ", pace: even", ", pace: 2/m")))
		}
		text := oneOf(head, allDay) + oneOf("", "announce: 2027-02-01 12:59\n") + oneOf("", "limits: {tries_per_day: 7}\n", "limits: {cooldown: 5m, wins_per_day: 9}\n") +
			strings.Replace(tasks(list...), "kind: item", "kind: item"+oneOf("", ", per_user: 5", ", rate: 3/m", ", cooldown: 10m"), 1)
		options := crowd(1+dice.IntN(40), 3, 12, 5)
		options.GrantsPerDay, options.MembersPercent = float64(dice.IntN(8))/2, float64(dice.IntN(3))*50
		options.Arrival, options.DrawEvery = time.Duration(dice.IntN(3))*time.Hour, 3*time.Minute
		r := play(t, text, options)

		spent, sound := map[string]int64{}, r.Refusals["not_live"]+r.Refusals["not_eligible"]+r.Refusals["wrong_code"] == 0
		for _, task := range r.Tasks {
			terms := list[task.Task[1]-'0']
			if strings.Contains(terms, "costs: {ticket") {
				spent["ticket"] += task.Draws
			} else if strings.Contains(terms, "costs: {pin") {
				spent["pin"] += 2 * task.Draws
			}
			sound = sound && task.Drew <= task.CouldAfford && task.CouldAfford <= task.Players
		}
		for _, item := range r.Items {
			sound = sound && item.Spent == spent[item.Prize]
		}
		for _, prize := range r.Prizes {
			sound = sound && prize.Wins <= prize.Stock
		}
		if !sound {
			t.Fatalf("seed %d: tasks %+v, items %+v and refusals %v from\n%s", seed, r.Tasks, r.Items, r.Refusals, text)
		}
	}
}
