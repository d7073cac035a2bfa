package lottery_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/lottery"
)

// TestTheLedgerAgreesWithTheModelOfAChain plays random draws, grants, guesses, retries, edits,
// pauses of stores, renewals, erasures, restarts and clock jumps. A failure replays from its seed.
func TestTheLedgerAgreesWithTheModelOfAChain(t *testing.T) {
	t.Parallel()
	for seed := range uint64(2) {
		t.Run(fmt.Sprint("seed=", seed), func(t *testing.T) {
			conform(t, firstShopTerms.text(), func(t *testing.T, r *rig) {
				p := shopPlay{play: play{rig: r, dice: rand.New(rand.NewPCG(seed, 1)), reached: map[string]int{}}}
				p.shop = shopModel{terms: firstShopTerms, codes: map[string]string{}, paused: map[lottery.Point]bool{}}
				for _, poi := range shopPOIs {
					p.shop.codes[poi] = r.code("booth", poi)
				}
				for p.steps = range 1500 {
					p.step()
				}
				for _, word := range []string{
					"ticket", "stamp", "mug", "cash", "missed purchase", "missed booth", "missed swap", "missed rain", "replay", "key_reused",
					"edit", "refused edit", "erasure", "not_eligible by claim", "not_eligible by audience",
					"not_live", "not_live by pause", "not_live by day", "not_live without pools", "wrong_code", "too_far", "too_fast", "already_tried", "missing_items",
					"limit_reached by guesses", "limit_reached by day", "limit_reached by wins", "sold_out rain", "sold_out booth",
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

// shopPOIs lie 300 m apart. The last is newer than the rain's pools.
var shopPOIs = []string{"a", "b", "c", "d"}

type shopPlay struct {
	play
	shop shopModel
}

func (p *shopPlay) step() {
	switch n := p.dice.IntN(300); {
	case n < 1:
		p.restart(p.dice.IntN(2))
	case n < 3:
		p.guess()
	case n < 5:
		p.erasePlayer()
	case n < 8:
		p.renew()
	case n < 16:
		p.pauseOrResume()
	case n < 22:
		p.jump()
	case n < 42:
		p.edit()
	case n < 52:
		p.compareRecord(p.player())
	case n < 70:
		p.wait(oneOf(p.dice, time.Second, time.Minute, 10*time.Minute, -15*time.Second))
	case n < 85 && len(p.shop.rolls) > 0:
		again := oneOf(p.dice, p.shop.rolls...).Request
		if again.Player == "" { // erased
			return
		}
		if p.once(3) { // the key again, for another draw or from the other side
			other := p.newRequest(oneOf(p.dice, "purchase", "swap"))
			other.Player, other.Key = again.Player, again.Key
			again = other
		}
		p.draw(again)
	default:
		p.draw(p.newRequest(oneOf(p.dice, "purchase", "purchase", "booth", "booth", "booth", "swap", "rain", "rain", "rain")))
	}
}

// jump drifts through the campaign, often to just before a midnight or a round's start, and sometimes back.
func (p *shopPlay) jump() {
	rounds := shopRounds()
	start := rounds[min(p.steps/170+p.dice.IntN(2), len(rounds)-1)]
	p.nowMillis.Store(start.Add(oneOf(p.dice, -time.Second, 0, time.Hour, 2*time.Hour-time.Second, 2*time.Hour)).UnixMilli())
}

func (p *shopPlay) newRequest(task string) lottery.Request {
	q := p.anywhere(task, p.player())
	q.Grant = (task == "purchase") != p.once(50)
	if q.Groups = config.NewGroups("local", oneOf(p.dice, "member", "staff")); p.once(5) {
		q.Groups = config.NewGroups(oneOf(p.dice, "", "local", "member"))
	}
	if task == "purchase" || task == "swap" {
		return q
	}
	n := oneOf(p.dice, 0, 0, 0, 1, 1, 2, 2, 3)
	q.POI, q.Set = shopPOIs[n], "stores"
	q.Place = &lottery.Place{District: []string{"north", "south"}[n%2], Point: geo.Move(shenzhen, float64(300*n), 0)}
	switch {
	case task == "rain":
		q.NoFix, q.Fix.Point = false, geo.Move(q.Place.Point, 0, oneOf(p.dice, 0, 0, 0, 0, 0, 0, 29, 31.0))
	case p.once(8):
		q.Code = oneOf(p.dice, "", "0000-0000", p.shop.codes[shopPOIs[(n+1)%4]])
	default:
		q.Code = p.shop.codes[q.POI]
	}
	return q
}

func (p *shopPlay) draw(q lottery.Request) {
	want, got := p.shop.predict(q, p.now()), p.send(q)
	code, _, _ := strings.Cut(want, " ")
	switch {
	case want == "replay":
		if diff := cmp.Diff(p.shop.answerTo(q)[0].Result, got.Result); diff != "" {
			p.Fatalf("step %d: %s", p.steps, diff)
		}
	case want == "" && got.ID != "":
		p.must(p.shop.record(q, got, p.now()))
		if want = got.word; got.Award == nil {
			want += " " + q.Task
		}
	case code != got.word, code == "missing_items" && fmt.Sprint(*got.refusal.Missing) != "["+p.shop.missing(q)+"]":
		p.Fatalf("step %d at %s: %+v got %s (%v), want %q\n%s", p.steps, p.now(), q, got.word, got.refusal, want, p.shop.terms.text())
	case code == "wrong_code" && q.Code != "":
		p.shop.guesses = append(p.shop.guesses, shopGuess{q.Player, p.now().Unix() / 3600})
	}
	p.reached[want]++
}

// guess has one player send more wrong codes than an hour allows.
func (p *shopPlay) guess() {
	q := p.newRequest("booth")
	q.Grant, q.Groups = false, config.NewGroups("local", "staff")
	for i := range 22 {
		q.Code = fmt.Sprintf("%08d", i)
		p.draw(q)
	}
}

func (p *shopPlay) renew() {
	q := p.newRequest("booth")
	p.must(p.node().RenewPointCode(p.Context(), lottery.Point{Campaign: "spring", Task: "booth", POI: q.POI}))
	old, renewed := p.shop.codes[q.POI], p.code("booth", q.POI)
	if renewed == old {
		p.Fatalf("step %d: the code of %s is still %s", p.steps, q.POI, old)
	}
	p.shop.codes[q.POI], q.Code = renewed, old
	p.draw(q)
}

func (p *shopPlay) pauseOrResume() {
	point := lottery.Point{Campaign: "spring", Task: oneOf(p.dice, "booth", "rain"), POI: oneOf(p.dice, shopPOIs...)}
	for paused := range p.shop.paused { // there is at most one
		point = paused
	}
	pause := !p.shop.paused[point]
	p.changes(p.node().SetPointPaused(p.Context(), point, pause))
	if clear(p.shop.paused); pause {
		p.shop.paused[point] = true
	}
}

func (p *shopPlay) edit() {
	next := p.shop.terms
	oneOf(p.dice,
		func() { next.triesPerDay = oneOf(p.dice, 0, 4, 8, 12) },
		func() { next.localsOnly, next.members = p.once(2), p.once(2) },
		func() {
			next.days, next.rainDays = oneOf(p.dice, "", "", "", "mon, tue, wed, fri"), oneOf(p.dice, "", "", "mon, wed, fri", "tue, wed")
		},
		func() { next.rainTickets = p.dice.IntN(3) },
		func() {
			next.swapStamps, next.showOnly, next.swapTries = 1+p.dice.IntN(2), p.dice.IntN(3), p.dice.IntN(3)
		},
		func() { next.weights[p.dice.IntN(3)], next.northWeight = p.dice.IntN(4), 1+p.dice.IntN(2) },
		func() { next.step = 3 - next.step },
		func() {
			next.stock = 1 + p.dice.IntN(3)
			next.budget = next.stock * oneOf(p.dice, shopLeastYuan, 4, 6, shopMostYuan)
		},
	)()
	if next.weights == [3]int{} {
		return
	}
	allowed, err := p.shop.allows(next, p.now()), p.publish(next.text())
	if allowed != (err == nil) {
		p.Fatalf("step %d: the model allows it: %t; the ledger says %v\n%s", p.steps, allowed, err, next.text())
	}
	if !allowed {
		p.reached["refused edit"]++
		return
	}
	p.shop.terms = next
	p.reached["edit"]++
}

// erasePlayer leaves their wins in the pools, and lets them start anew.
func (p *shopPlay) erasePlayer() {
	player := p.player()
	done, err := p.erase(player)
	p.must(err)
	held := p.shop.held(player)
	p.shop.guesses = slices.DeleteFunc(p.shop.guesses, func(g shopGuess) bool { return g.player == player })
	for i := range p.shop.rolls {
		if roll := &p.shop.rolls[i]; roll.Player == player {
			roll.Player = ""
		}
	}
	p.compareRecord(player)
	if got := p.held(done.Alias); !maps.Equal(got, held) {
		p.Fatalf("step %d: the alias holds %v, want %v", p.steps, got, held)
	}
	p.reached["erasure"]++
}

func (p *shopPlay) held(player string) map[string]int {
	stacks, err := p.node().Items(p.Context(), player)
	p.must(err)
	held := map[string]int{}
	for _, stack := range stacks {
		if stack.Count != 0 {
			held[stack.Prize] = int(stack.Count)
		}
	}
	return held
}

func (p *shopPlay) compareRecord(player string) {
	if got, want := p.held(player), p.shop.held(player); !maps.Equal(got, want) {
		p.Fatalf("step %d: %s holds %v, want %v", p.steps, player, got, want)
	}
	record, err := p.node().Player(p.Context(), player)
	p.must(err)
	got := 0
	for _, tries := range record.TriesToday {
		got += int(tries.Used)
	}
	if want := p.shop.triesOn(player, p.now()); p.shop.terms.triesPerDay > 0 && got != want {
		p.Fatalf("step %d: %s has used %d tries today, want %d", p.steps, player, got, want)
	}
}
