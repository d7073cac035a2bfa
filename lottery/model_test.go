package lottery_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/lottery"
)

// TestTheLedgerAgreesWithTheModel plays random draws, retries, edits, pauses,
// blocks, restarts and clock jumps. A failure replays from its seed.
func TestTheLedgerAgreesWithTheModel(t *testing.T) {
	t.Parallel()
	for seed := range uint64(2) {
		t.Run(fmt.Sprint("seed=", seed), func(t *testing.T) {
			conform(t, firstTerms.text(), func(t *testing.T, r *rig) {
				p := play{rig: r, dice: rand.New(rand.NewPCG(seed, 0)), reached: map[string]int{}}
				p.model = model{terms: firstTerms, published: []time.Time{r.now()}, stopped: map[string]bool{}}
				for p.steps = range 1500 {
					p.step()
				}
				for _, word := range []string{
					"cash", "latte", "card", "missed", "replay", "edit", "refused edit", behind, "key_reused", "not_found", "blocked", "not_live",
					"inaccurate", "too_far", "too_fast", "already_tried", "limit_reached", "cooling_down", "sold_out", "held_back",
				} {
					if p.reached[word] == 0 {
						t.Errorf("the play never reached %q: %v", word, p.reached)
					}
				}
				t.Log(p.reached)
			})
		})
	}
}

type play struct {
	*rig
	model   model
	dice    *rand.Rand
	steps   int
	reached map[string]int
}

func oneOf[T any](dice *rand.Rand, choices ...T) T { return choices[dice.IntN(len(choices))] }

func (p *play) once(in int) bool { return p.dice.IntN(in) == 0 }

// player picks among a few at a time, so that they meet their limits and newcomers follow.
func (p *play) player() string { return fmt.Sprint("player", p.steps/80+p.dice.IntN(5)) }

func (p *play) step() {
	switch n := p.dice.IntN(200); {
	case n < 1:
		p.restart(p.dice.IntN(2))
	case n < 9:
		p.edit()
	case n < 19:
		p.stopOrResume()
	case n < 25:
		p.jump()
	case n < 65:
		p.wait(oneOf(p.dice, time.Millisecond, time.Second, 10*time.Second, 20*time.Second, time.Minute, 10*time.Minute, -15*time.Second))
	case n < 75 && len(p.model.rolls) > 0:
		again := oneOf(p.dice, p.model.rolls...).Request
		again.POI = oneOf(p.dice, again.POI, again.POI, "elsewhere")
		p.draw(again)
	default:
		p.wait(oneOf(p.dice, 0, time.Second, 5*time.Second))
		p.draw(p.newRequest())
	}
}

// jump lands at an edge of a round or inside it. It drifts through the campaign, and often goes back.
func (p *play) jump() {
	rounds := modelRounds()
	round := rounds[min(p.steps/150+p.dice.IntN(3), len(rounds)-1)]
	offset := oneOf(p.dice, -time.Second, 0, 30*time.Minute, 59*time.Minute, time.Hour, 90*time.Minute)
	p.nowMillis.Store(round.start.Add(offset).UnixMilli())
}

func (p *play) newRequest() lottery.Request {
	n := p.dice.IntN(8)
	q := p.standAt(p.player(), geo.Move(shenzhen, float64(n*n*15), 0))
	q.Task, q.POI, q.Place.District = oneOf(p.dice, "rain", "snow"), fmt.Sprint("poi", n), []string{"north", "south"}[n%2]
	q.Fix.AccuracyMeters = new(10.0)
	for _, spoil := range []func(){
		func() { q.Fix.AccuracyMeters = oneOf(p.dice, nil, new(51.0)) },
		func() { q.Fix.Point = geo.Move(q.Fix.Point, 101, 0) },
		func() { q.Place.District = "east" },
		func() { q.Task = "hail" },
		func() { q.Revision-- },
	} {
		if p.once(40) {
			spoil()
		}
	}
	return q
}

func (p *play) draw(q lottery.Request) {
	possible, got := p.model.predict(q, p.now()), p.send(q)
	if first := p.model.answerTo(q); first != nil && possible[0] == "replay" {
		if diff := cmp.Diff(first.Result, got.Result); diff != "" {
			p.Fatalf("step %d: %s", p.steps, diff)
		}
		p.reached["replay"]++
		return
	}
	if !slices.Contains(possible, got.word) {
		p.Fatalf("step %d at %s: %+v got %s (%v), want one of %v", p.steps, p.now(), q, got.word, got.refusal, possible)
	}
	if p.reached[got.word]++; got.ID != "" {
		p.must(p.model.record(q, got, p.now()))
	}
}

func (p *play) edit() {
	next := p.model.terms
	drop := &next.drops[p.dice.IntN(len(next.drops))]
	switch p.dice.IntN(4) {
	case 0:
		next.wins, next.winsPerDay = oneOf(p.dice, 0, 9, 14), oneOf(p.dice, 0, 4, 8)
		next.cooldown = oneOf(p.dice, 0, 10*time.Second)
	case 1:
		drop.absent = !drop.absent && drop.prize == "latte"
	default:
		drop.stock = max(1, drop.stock+p.dice.IntN(7)-3)
		drop.budget = drop.stock * oneOf(p.dice, leastYuan, 3, 4, mostYuan)
	}
	allowed, err := p.model.allows(next, p.now()), p.publish(next.text())
	if allowed != (err == nil) {
		p.Fatalf("step %d: the model allows it: %t; the ledger says %v\n%s", p.steps, allowed, err, next.text())
	}
	if !allowed {
		p.reached["refused edit"]++
		return
	}
	p.model.terms, p.model.published = next, append(p.model.published, p.now())
	p.reached["edit"]++
}

func (p *play) stopOrResume() {
	target := oneOf(p.dice, "", "rain", "snow", p.player(), p.player())
	if stopped := slices.Sorted(maps.Keys(p.model.stopped)); len(stopped) > 0 && !p.once(4) {
		target = oneOf(p.dice, stopped...)
	} else if p.once(2) {
		return
	}
	stop := !p.model.stopped[target]
	switch {
	case len(target) > len("rain"):
		p.changes(p.node().SetBlocked(p.Context(), target, stop))
	case stop:
		p.changes(p.node().Pause(p.Context(), "spring", target))
	default:
		p.changes(p.node().Resume(p.Context(), "spring", target))
	}
	if p.model.stopped[target] = true; !stop {
		delete(p.model.stopped, target)
	}
}
