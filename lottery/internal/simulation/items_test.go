package simulation

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"
	"time"
)

const (
	items    = "prizes: [{id: ticket, kind: item}, {id: mug, kind: item}, {id: pin, kind: item}]\n"
	tickets  = "drops: [{prize: ticket, chance: 1, stock: 1000000000}]"
	mugs     = "drops: [{prize: mug, chance: 1, stock: 1000000000}]"
	purchase = "{id: purchase, claim: grant, " + tickets + "}"
	hunt     = "{id: hunt, pois: shops, " + tickets + "}"
)

// allDay is the two days of head as one round.
var allDay = strings.Replace(head, `rounds: ["12:00-13:00", "20:00-21:00"]`, "", 1)

func tasks(list ...string) string { return items + "tasks: [" + strings.Join(list, ", ") + "]\n" }

func TestTheShareThatCompletesFiveCards(t *testing.T) {
	var prizes, drops, costs string
	for _, card := range "abcde" {
		prizes += fmt.Sprintf("{id: %c, kind: item}, ", card)
		drops += fmt.Sprintf("{prize: %c, chance: 0.2, stock: 1000000}, ", card)
		costs += fmt.Sprintf("%c: 1, ", card)
	}
	text := fmt.Sprintf("%sprizes: [%s{id: mug, kind: item, per_user: 1}]\ntasks: [{id: hunt, pois: shops, drops: [%s]}, {id: swap, claim: anywhere, costs: {%s}, %s}]",
		allDay, prizes, drops, costs, mugs)
	const players = 10_000
	r := play(t, text, crowd(players, 100))
	// The chance that ten cards include all five, by inclusion and exclusion.
	share := 1 - 5*math.Pow(0.8, 10) + 10*math.Pow(0.6, 10) - 10*math.Pow(0.4, 10) + 5*math.Pow(0.2, 10)
	got := r.Tasks[0].CouldAfford
	if sigma := math.Sqrt(players * share * (1 - share)); math.Abs(float64(got)-players*share) > 4*sigma {
		t.Errorf("%d players completed the cards, want about %.0f", got, players*share)
	}
	if want := (ItemTask{"swap", players, got, got, got, got}); r.Tasks[0] != want || len(r.Items) != 5 {
		t.Errorf("got %+v and %d items, want %+v and 5", r.Tasks[0], len(r.Items), want)
	}
	for _, card := range r.Items {
		if card.Spent != got || card.Left != card.Won-got {
			t.Errorf("%d swaps, but %+v", got, card)
		}
	}
}

// 100 players visit 10 points, in four rounds on a Monday and a Tuesday.
func TestItemsAreCollectedAndSpent(t *testing.T) {
	for name, c := range map[string]struct {
		head, text string
		task       ItemTask
		ticket     ItemBalance
	}{
		"all that can be paid": {
			text: tasks(hunt, "{id: use, claim: anywhere, costs: {ticket: 3}, "+mugs+"}"),
			task: ItemTask{"use", 100, 100, 100, 1300, 1300}, ticket: ItemBalance{"ticket", 4000, 3900, 100, 100},
		},
		"a miss spends": {
			text: tasks(hunt, "{id: use, pois: shops, costs: {ticket: 1}, drops: [{prize: mug, chance: 0, stock: 1}]}"),
			task: ItemTask{"use", 100, 100, 100, 4000, 0}, ticket: ItemBalance{"ticket", 4000, 4000, 0, 0},
		},
		"a refusal does not": {
			text: tasks(hunt, "{id: use, claim: anywhere, costs: {ticket: 2}, drops: [{prize: mug, chance: 1, stock: 1}]}"),
			task: ItemTask{"use", 100, 100, 1, 1, 1}, ticket: ItemBalance{"ticket", 4000, 2, 3998, 100},
		},
		"what is required is kept": {
			text: tasks(hunt, "{id: use, claim: anywhere, requires: {ticket: 25}, "+mugs+"}"),
			task: ItemTask{"use", 100, 100, 100, 200, 200}, ticket: ItemBalance{"ticket", 4000, 0, 4000, 100},
		},
		"tries hold while items keep coming": {
			text: tasks(hunt, "{id: use, claim: anywhere, costs: {ticket: 1}, tries: 2, "+mugs+"}"),
			task: ItemTask{"use", 100, 100, 100, 800, 800}, ticket: ItemBalance{"ticket", 4000, 800, 3200, 100},
		},
		"too late": {
			text: tasks(hunt, "{id: use, claim: anywhere, costs: {ticket: 21}, days: [mon], "+mugs+"}"),
			task: ItemTask{"use", 100, 0, 0, 0, 0}, ticket: ItemBalance{"ticket", 4000, 0, 4000, 100},
		},
		"saved for a later round": {
			text: tasks(hunt, "{id: use, claim: anywhere, costs: {ticket: 10}, days: [tue], "+mugs+"}"),
			task: ItemTask{"use", 100, 100, 100, 400, 400}, ticket: ItemBalance{"ticket", 4000, 4000, 0, 0},
		},
		"saved for later in the round": {
			head: allDay, text: tasks(hunt, "{id: use, claim: anywhere, costs: {ticket: 10}, start: 2027-02-02 12:00, "+mugs+"}"),
			task: ItemTask{"use", 100, 100, 100, 100, 100}, ticket: ItemBalance{"ticket", 1000, 1000, 0, 0},
		},
		"through another task": {
			text: tasks(hunt, "{id: use, claim: anywhere, costs: {pin: 2}, "+mugs+"}", "{id: press, claim: anywhere, costs: {ticket: 5}, drops: [{prize: pin, chance: 1, stock: 9999}]}"),
			task: ItemTask{"use", 100, 100, 100, 400, 400}, ticket: ItemBalance{"ticket", 4000, 4000, 0, 0},
		},
		"members in one district": { // which has 6 of both tasks' 33 points, and so 18 players
			text: tasks(hunt, "{id: use, pois: shops, districts: [d0], per: [district], audience: [vip], costs: {ticket: 4}, "+mugs+"}"),
			task: ItemTask{"use", 4, 4, 4, 40, 40}, ticket: ItemBalance{"ticket", 4000, 160, 3840, 96},
		},
		"granted, and spent at a place": {
			head: allDay, text: tasks("{id: purchase, claim: grant, end: 2027-02-02 12:00, "+tickets+"}", "{id: use, pois: shops, per: [poi], costs: {ticket: 1}, "+mugs+"}"),
			task: ItemTask{"use", 100, 100, 100, 600, 600}, ticket: ItemBalance{"ticket", 600, 600, 0, 0},
		},
		"a grant that costs": {
			head: allDay, text: tasks(hunt, "{id: use, claim: grant, costs: {ticket: 4}, start: 2027-02-02 00:00, "+mugs+"}"),
			task: ItemTask{"use", 100, 100, 100, 200, 200}, ticket: ItemBalance{"ticket", 1000, 800, 200, 100},
		},
	} {
		options := crowd(100, 3, 27)
		options.GrantsPerDay, options.MembersPercent = 3, 20
		r := play(t, cmp.Or(c.head, head)+c.text, options)
		if r.Tasks[0] != c.task || r.Items[0] != c.ticket {
			t.Errorf("%s: got %+v and %+v, want %+v and %+v", name, r.Tasks[0], r.Items[0], c.task, c.ticket)
		}
	}
}

func TestTwoTasksNeverSpendOneItem(t *testing.T) {
	text := head + tasks(hunt, "{id: a, claim: anywhere, costs: {ticket: 1}, "+mugs+"}", "{id: b, pois: shops, per: [poi], costs: {ticket: 1}, "+mugs+"}")
	r := play(t, text, crowd(100, 30))
	if a, b := r.Tasks[0].Draws, r.Tasks[1].Draws; a+b != 4000 || min(a, b) < 1800 || len(r.Refusals) > 0 {
		t.Errorf("4000 tickets bought %d and %d draws, with the refusals %v", a, b, r.Refusals)
	}
	if !reflect.DeepEqual(r, play(t, text, crowd(100, 30))) {
		t.Error("one seed gave two reports")
	}
}

func TestATicketThatWinsItselfBackEnds(t *testing.T) {
	loop := func(chance string) string {
		return tasks(hunt, "{id: again, claim: anywhere, costs: {ticket: 1}, drops: [{prize: ticket, chance: "+chance+", stock: 1000000000}]}")
	}
	// Only the clock stops it: four hours at 30 s.
	if got := play(t, head+loop("1"), crowd(100, 30)).Tasks[0].Draws; got < 46_000 || got > 48_500 {
		t.Errorf("%d draws, want nearly 48000", got)
	}
	decade := strings.Replace(allDay, "2027-02-03", "2037-02-03", 1)
	if _, err := try(t.Context(), t, decade+loop("1"), crowd(100, 30)); err == nil || !strings.Contains(err.Error(), "the draws to expect") {
		t.Errorf("ten years of it: %v", err)
	}
	// At even odds a ticket lasts two draws, and so the same years are not too many.
	if got := play(t, decade+loop("0.5"), crowd(100, 30)).Tasks[0].Draws; got < 1800 || got > 2200 {
		t.Errorf("%d draws, want about 2000", got)
	}
}

func TestWhoDrawsAndWhen(t *testing.T) {
	const anywhere = "{id: daily, claim: anywhere, " + mugs + "}"
	for name, c := range map[string]struct {
		text         string
		grants       float64
		wins, denied int64
	}{
		"anywhere":               {text: head + tasks(anywhere), wins: 400},
		"anywhere, beside a map": {text: head + tasks(anywhere, hunt), wins: 4400},
		"scan":                   {text: head + tasks("{id: a, pois: shops, claim: scan, "+mugs+"}"), wins: 4000},
		"near and scan":          {text: head + tasks("{id: a, pois: shops, claim: [near, scan], claim_radius: 5, "+mugs+"}"), wins: 4000},
		"a task's audience":      {text: head + tasks(hunt, "{id: a, claim: anywhere, audience: [vip], "+mugs+"}"), wins: 4000 + 4*30},
		"both audiences":         {text: head + "audience: [staff]\n" + tasks(hunt, "{id: a, claim: anywhere, audience: [vip], "+mugs+"}"), wins: 4 * 30 * 11},
		"days":                   {text: head + "days: [tue]\n" + tasks(hunt), wins: 2000},
		"announced late":         {text: head + "announce: 2027-02-02 12:30\n" + tasks(anywhere), wins: 200},
		"tries a day":            {text: head + "limits: {tries_per_day: 12}\n" + tasks(hunt, anywhere), wins: 2400, denied: -1},
		"tries over midnight":    {text: allDay + "limits: {tries_per_day: 3}\n" + tasks(hunt), wins: 600, denied: 200},
		"grants":                 {text: head + tasks(purchase), grants: 3, wins: 600},
		"grants without rounds":  {text: allDay + tasks(purchase), grants: 3, wins: 600},
		"rare grants":            {text: head + tasks(purchase), grants: 0.05, wins: 10},
		"no grants":              {text: allDay + tasks(purchase)},
		"grants with tries":      {text: allDay + tasks("{id: a, claim: grant, tries: 4, "+mugs+"}"), grants: 3, wins: 400, denied: 200},
		"grants run out":         {text: head + tasks("{id: a, claim: grant, drops: [{prize: mug, chance: 1, stock: 50}]}"), grants: 1, wins: 50, denied: 150},
		"grants skip the player's limits": {
			text: head + "audience: [vip]\nannounce: 2027-02-02 22:00\nlimits: {tries_per_day: 1}\n" + tasks(purchase, hunt), grants: 3, wins: 600,
		},
	} {
		options := crowd(100, 30)
		options.GrantsPerDay, options.MembersPercent = c.grants, 30
		r := play(t, c.text, options)
		if denied := r.Draws - r.Wins; r.Wins != c.wins || denied != c.denied && c.denied >= 0 || c.grants > 0 && r.Grants != c.wins {
			t.Errorf("%s: %d wins, %d grants and the refusals %v; want %d wins and %d refusals", name, r.Wins, r.Grants, r.Refusals, c.wins, c.denied)
		}
	}
}

func TestTheCrowdComesWhenTheCampaignIsAnnounced(t *testing.T) {
	text := allDay + "announce: 2027-02-01 10:00\n" + tasks("{id: a, pois: shops, drops: [{prize: mug, chance: 1, stock: 10}]}")
	got := *play(t, text, crowd(1000, 30)).Prizes[1].Rounds[0].SoldOutSeconds
	if late := got - (10 * time.Hour).Seconds(); late < 0 || late > 15 {
		t.Errorf("sold out %g s after the announcement", late)
	}
}

func TestRefusesACrowdThatMakesNoSense(t *testing.T) {
	for _, c := range []struct {
		grants, members float64
		want            string
	}{
		{-1, 0, "grants a day"}, {math.NaN(), 0, "grants a day"}, {0, 101, "share of members"}, {0, math.NaN(), "share of members"},
		{1000, 0, "the draws to expect"},
	} {
		options := crowd(200_000, 30)
		options.GrantsPerDay, options.MembersPercent = c.grants, c.members
		if _, err := try(t.Context(), t, head+tasks(purchase), options); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}
