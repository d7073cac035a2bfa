package rules

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/redrain/redrain/config"
)

func TestClosingOneDropMovesNoOthersOdds(t *testing.T) {
	campaign, err := config.Parse([]byte(`
id: odds
name: Odds
time_zone: UTC
start: 2027-02-01 00:00
end: 2027-02-02 00:00
prizes: [{id: rare, name: Rare, kind: item}, {id: common, name: Common, kind: item, per_user: 1}, {id: rest, name: Rest, kind: item}]
tasks:
  - id: rain
    pois: stores
    drops: [{prize: common, chance: 0.49, stock: 9, pace: even}, {prize: rest, fallback: true, stock: 9}, {prize: rare, chance: 0.01, stock: 9}]`))
	if err != nil {
		t.Fatal(err)
	}
	draw := Draw{Revision: &config.Revision{Campaign: campaign}, Task: &campaign.Tasks[0], Now: campaign.Start}
	gone := DropState{Stock: Stock{Issued: 9}}
	for name, c := range map[string]struct {
		common, rest DropState
		want         [3]float64 // common, rest, rare
	}{
		"all open":      {rest: gone, want: [3]float64{0.49, 0, 0.01}},
		"sold out":      {common: gone, rest: gone, want: [3]float64{0, 0, 0.01}},
		"with fallback": {want: [3]float64{0.49, 0.5, 0.01}},
		"held back":     {common: DropState{Stock: Stock{Issued: 1}}, want: [3]float64{0, 0.99, 0.01}},
		"at the limit":  {common: DropState{WinCount: WinCount{Wins: 1}}, want: [3]float64{0, 0.99, 0.01}},
	} {
		const rolls = 200_000
		dice, state, wins := rand.New(rand.NewPCG(1, 0)), State{Drops: []DropState{c.common, c.rest, {}}}, [3]float64{}
		for range rolls {
			if roll, refusal := Decide(draw, state, dice); refusal != nil {
				t.Fatal(name, refusal)
			} else if roll.Win != nil {
				wins[roll.Win.Drop]++
			}
		}
		for i, want := range c.want {
			if got := wins[i] / rolls; math.Abs(got-want) > 4*math.Sqrt(want*(1-want)/rolls) {
				t.Errorf("%s: %s came up at %.4f, want %g", name, draw.Task.Drops[i].Prize, got, want)
			}
		}
	}
}

// loaded dice always show one number.
type loaded int64

func (l loaded) Int64N(int64) int64 { return int64(l) }

func TestSharesOfARollMeetExactly(t *testing.T) {
	drops := []config.Drop{{Chance: 1}, {Chance: config.Certain - 2}, {Chance: 1}}
	for roll, want := range map[loaded]int{0: 0, 1: 1, loaded(config.Certain - 2): 1, loaded(config.Certain - 1): 2} {
		if got, won := pick(drops, []bool{true, true, true}, roll); !won || got != want {
			t.Errorf("roll %d picks drop %d (%t), want %d", roll, got, won, want)
		}
	}
}
