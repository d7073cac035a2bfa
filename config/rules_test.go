package config_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/redrain/redrain/config"
)

// rally uses every key about who may play, what it costs, and pools for each place.
const rally = `id: harbour
name: Harbour rally
time_zone: Europe/Berlin
start: 2027-03-26 00:00
end: 2027-04-05 00:00
announce: 2027-03-20 09:00
rounds: ["10:00-18:00", "22:00-02:00"]
days: [Saturday, 周日, mon]
currency: EUR
limits: {tries_per_day: 30}
prizes:
  - {id: stamp, kind: item}
  - {id: ticket, kind: item}
  - {id: cash, kind: cash, min: 10, max: 100, step: 5}
  - {id: latte, kind: coupon, valid_for: 7d, redeem_at: cafes}
tasks:
  - {id: booths, pois: cafes, claim: [scan, near], days: [sat], drops: [{prize: stamp, chance: 1, stock: 1000}]}
  - {id: finish, claim: anywhere, requires: {stamp: 10}, drops: [{prize: latte, chance: 1, stock: 500}]}
  - {id: purchase, claim: grant, drops: [{prize: ticket, chance: 1, stock: 9000}]}
  - id: wheel
    pois: cafes
    claim_radius: 30
    audience: [staff, member]
    costs: {ticket: 1}
    per: [poi, round]
    weights: {b: 3, c: 0}
    drops: [{prize: cash, chance: 0.1, stock: 5, budget: 200}]
  - {id: rain, pois: cafes, per: [district], weights: points, drops: [{prize: stamp, chance: 0.5, stock: 20}]}
`

func cafes(north int64, places ...string) config.Facts {
	return config.Facts{
		Sets:   map[string]config.SetFacts{"cafes": {Points: north + 1, Districts: map[string]int64{"north": north, "south": 1}}},
		Places: map[string][]string{"wheel": places},
	}
}

func resolveRally(t *testing.T, facts config.Facts, current *config.Revision, oldNew ...string) (*config.Revision, string, error) {
	t.Helper()
	r, warnings, err := parse(t, strings.NewReplacer(oldNew...).Replace(rally)).ResolveKeeping(facts, current)
	problems, _ := errors.AsType[config.Problems](err)
	wantCodes(t, append(problems, warnings...))
	return r, config.Problems(warnings).Error(), err
}

func taskOf(c *config.Campaign, id string) *config.Task {
	task, _ := c.Task(id)
	return task
}

func TestTheRallyIsReadAndSurvivesEveryForm(t *testing.T) {
	t.Parallel()
	c := parse(t, rally)
	roundTrip(t, c)
	outline, err := config.ReadOutline([]byte(rally))
	if err != nil {
		t.Fatal(err)
	}
	same(t, c, parse(t, string(outline.YAML())))
	same(t, []string{"sat", "sun", "mon"}, outline.Flat()["days"])
	same(t, []string{"cafes"}, c.Sets())
	var got []string
	for _, task := range c.Tasks {
		got = append(got, fmt.Sprint(task.Claim, "/", task.Tries, "/", c.ClaimRadiusOf(&task), task.Needs()))
	}
	same(t, []string{"near, scan/1/100 []", "anywhere/1/100 [{stamp 10}]", "grant/0/100 []", "near/0/30 [{ticket 1}]", "near/1/100 []"}, got)
}

func TestRoundsBeginOnlyOnTheirDays(t *testing.T) {
	t.Parallel()
	c := parse(t, rally)
	starts := func(task *config.Task) (text string) {
		for _, round := range c.RoundsOf(task) {
			text += round.Start.Format("Mon2/15 ")
		}
		return text
	}
	same(t, "Sat27/10 Sat27/22 Sun28/10 Sun28/22 Mon29/10 Mon29/22 Sat3/10 Sat3/22 Sun4/10 Sun4/22 ", starts(nil))
	booths := taskOf(c, "booths")
	same(t, "Sat27/10 Sat27/22 Sat3/10 Sat3/22 ", starts(booths))
	_, pastMidnight := c.OpenRound(booths, at(t, "2027-04-04T01:00:00+02:00"))
	_, onSunday := c.OpenRound(booths, at(t, "2027-04-04T11:00:00+02:00"))
	same(t, [2]bool{true, false}, [2]bool{pastMidnight, onSunday})
	same(t, 24*time.Hour, c.OpenTime(booths, c.End))
}

func TestRulesThatMakeNoSenseAreRefusedOnce(t *testing.T) {
	t.Parallel()
	for _, test := range [][3]string{
		{"2027-03-20 09:00", "2027-04-05 00:00", "announce: is not before the end"},
		{"Saturday", "sat-sun", `days[0]: "sat-sun" is not a day`},
		{"[Saturday, 周日, mon]", "[]", "name a day"},
		{"Saturday", "sunday", `"sun" is listed twice`},
		{`rounds: ["10:00-18:00", "22:00-02:00"]`, "", "days: needs rounds"},
		{"days: [sat]", "days: [tue]", "tasks[0].days: the task is never open"},
		{"tries_per_day: 30", "tries_per_day: 0", "remove the key for no limit"},
		{"step: 5", "step: 0", "step: would let a winner get nothing"},
		{"min: 10", "min: 12", "min: 12.00 is no multiple of the step, 5.00; write 10.00 or 15.00"},
		{"budget: 200", "budget: 201", "budget: 201.00 is no multiple"},
		{"valid_for: 7d", "valid_for: 0s", "valid_for"},
		{"{id: stamp, kind: item}", "{id: stamp, kind: item, valid_for: 1d}", "only for prizes of kind coupon"},
		{"[scan, near]", "[scan, grant]", `"grant, scan" is no way to claim`},
		{"[scan, near]", "[]", "is no way to claim"},
		{"[scan, near]", "{a: b}", "takes one value"},
		{"claim: anywhere", "claim: anywere", "is no way to claim"},
		{"claim: anywhere", "clam: anywhere", `did you mean "claim"?`},
		{"claim: anywhere", "claim: scan", "tasks[1].pois: is missing"},
		{"claim: anywhere", "claim: anywhere, pois: cafes", "pois: has no use in a task with claim: anywhere"},
		{"claim: grant", "claim: grant, districts: [north]", "districts: has no use"},
		{"claim: grant", "claim: grant, per: [poi]", "per: can only be round"},
		{"claim: [scan, near]", "claim: scan, claim_radius: 5", "claim_radius: has no use"},
		{"{stamp: 10}", "{stmap: 10}", `did you mean "stamp"?`},
		{"{stamp: 10}", "{latte: 1}", "can only hold items"},
		{"{stamp: 10}", "{stamp: 0}", "whole number from 1"},
		{"{stamp: 10}", "{stamp: null}", "has no value"},
		{"{stamp: 10}", "[stamp]", "takes ids, each with a number"},
		{"[staff, member]", "[]", "name a group"},
		{"[staff, member]", `["a\u001fb"]`, "is not a group's name"},
		{"[poi, round]", "[poi, district]", "has both district and poi"},
		{"[poi, round]", "[round]", "needs pools for each district or each place"},
		{"{b: 3, c: 0}", "points", "needs per: [district]"},
		{"{b: 3, c: 0}", "{b: 1.5}", "whole number"},
		{"weights: points", "weights: size", "points, or"},
	} {
		text := strings.Replace(rally, test[0], test[1], 1)
		if problems := problemsOf(t, text); len(problems) != 1 || !strings.Contains(problems.Error(), test[2]) {
			t.Errorf("%q: want one problem with %q, got:\n%v", test[1], test[2], problems)
		}
	}
}

func TestPlacesAndWeightsAreFixedUntilTheNextApply(t *testing.T) {
	t.Parallel()
	first, warnings, err := resolveRally(t, cafes(2, "c", "a", "b"), nil)
	if err != nil || warnings != "" {
		t.Fatal(err, warnings)
	}
	sizes := func(r *config.Revision) string {
		wheel, rain := taskOf(r.Campaign, "wheel"), taskOf(r.Campaign, "rain")
		_, live := r.AreaFor(wheel, "d", "north")
		return fmt.Sprint(r.Pools(wheel), r.Shares(wheel), r.DropIn(wheel, &wheel.Drops[0], "b").BudgetMinor, live, r.Pools(rain), r.Shares(rain))
	}
	same(t, "30 40 60000 false 2 3", sizes(first))
	stored, err := config.DecodeRevision(first.Encode())
	if err != nil || !stored.SameTerms(first) {
		t.Fatalf("the revision does not read back: %v", err)
	}

	grown := cafes(7, "a", "b", "c", "d")
	kept, warnings, _ := resolveRally(t, grown, stored)
	if !kept.SameTerms(first) || !strings.Contains(warnings, "has new places") {
		t.Errorf("an edit gave %s, and warned: %s", sizes(kept), warnings)
	}
	applied, _, _ := resolveRally(t, grown, nil)
	same(t, "40 50 60000 true 2 8", sizes(applied))
	same(t, false, applied.SameTerms(first))
}

func TestWhatOnlyThePlacesCanShowIsRefused(t *testing.T) {
	t.Parallel()
	many := func(n int, prefix string) (ids []string) {
		for i := range n {
			ids = append(ids, fmt.Sprint(prefix, i))
		}
		return append(ids, "b", "c")
	}
	for want, test := range map[string]struct {
		facts config.Facts
		edits []string
	}{
		`line 26: tasks[3].weights: the task has no pools for "c"`: {cafes(2, "a", "b"), nil},
		"has no point for it":     {cafes(2), nil},
		"more than 100000 places": {cafes(2, many(config.MaxPlaces-1, "")...), nil},
		"more than 6 MiB":         {cafes(2, many(60_000, strings.Repeat("x", 120))...), nil},
		`line 15: prizes[3].redeem_at: there is no set "caffes"; did you mean`: {cafes(2, "b", "c"), []string{"redeem_at: cafes", "redeem_at: caffes"}},
		"the stock of all pools": {cafes(9e6, "b", "c"), []string{"stock: 20}", "stock: 1e12}"}},
	} {
		if _, _, err := resolveRally(t, test.facts, nil, test.edits...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func TestApplyWarnsOfATaskThatNobodyCanAfford(t *testing.T) {
	t.Parallel()
	noRain := []string{"chance: 0.5, stock: 20", "chance: 0.5, stock: 0"}
	for _, test := range []struct {
		want  string
		edits []string
	}{
		{"", append([]string{"{stamp: 10}", "{stamp: 12}"}, noRain...)}, // 3 places in 4 rounds
		{`13 of "stamp", and a player can win at most 12`, append([]string{"{stamp: 10}", "{stamp: 13}"}, noRain...)},
		{"at most 9", []string{"{id: stamp, kind: item}", "{id: stamp, kind: item, per_user: 9}"}},
		{"at most 5", []string{"tries_per_day: 30", "wins: 5"}},
		{`1 of "ticket", and a player can win at most 0`, []string{"claim: grant", "claim: grant, costs: {ticket: 1}"}},
		{"", []string{"claim: anywhere, requires: {stamp: 10}", "claim: anywhere, costs: {ticket: 9000}"}}, // from a later task
	} {
		_, warnings, err := resolveRally(t, cafes(2, "a", "b", "c"), nil, test.edits...)
		if err != nil || !strings.Contains(warnings, test.want) || test.want == "" && warnings != "" {
			t.Errorf("%q: want %q, got %q and %v", test.edits, test.want, warnings, err)
		}
	}
}

func TestAPlayerMustFitBothAudiences(t *testing.T) {
	t.Parallel()
	c := parse(t, rally+"audience: [local]\n")
	for groups, want := range map[config.Groups][2]bool{
		config.NewGroups():                          {false, false},
		config.NewGroups("member"):                  {false, false},
		config.NewGroups("local", "Member"):         {true, false},
		config.NewGroups("local\x1fstaff"):          {false, false},
		config.NewGroups("", "staff", "x", "local"): {true, true},
	} {
		same(t, want, [2]bool{c.Admits(nil, groups), c.Admits(taskOf(c, "wheel"), groups)})
	}
}
