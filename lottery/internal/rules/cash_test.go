package rules

import (
	"math"
	"math/rand/v2"
	"testing"
)

// share takes up to limit packets from a purse, and checks each.
func share(t *testing.T, p cashPool, limit int64, dice Dice) (amounts []int64) {
	t.Helper()
	for range min(p.packets, limit) {
		amount, before := p.take(dice), p
		p.packets, p.money = p.packets-1, p.money-amount
		if amount < p.least || amount > p.most || amount%max(1, p.step) != 0 || !p.payable() || p.packets == 0 && p.money != 0 {
			t.Fatalf("%+v gave %d", before, amount)
		}
		amounts = append(amounts, amount)
	}
	return amounts
}

func TestEveryPositionHasTheSameMean(t *testing.T) {
	const runs = 50_000
	dice := rand.New(rand.NewPCG(1, 0))
	for _, p := range []cashPool{
		{10, 20000, 1, 20000, 0},
		{10, 1500, 30, 888, 0},
		{10, 8500, 30, 888, 0},    // close to the most
		{10, 2500, 100, 900, 100}, // whole yuan
		{7, 10, 1, 2, 0},          // a mean between two minor units
	} {
		sums, squares := make([]float64, p.packets), make([]float64, p.packets)
		for range runs {
			for i, amount := range share(t, p, p.packets, dice) {
				sums[i] += float64(amount)
				squares[i] += float64(amount * amount)
			}
		}
		want := float64(p.money) / float64(p.packets)
		for i := range sums {
			mean := sums[i] / runs
			if standardError := math.Sqrt((squares[i]/runs - mean*mean) / runs); math.Abs(mean-want) > 4*standardError || standardError == 0 {
				t.Errorf("%+v: packet %d has a mean of %.3f ± %.3f, want %.3f", p, i+1, mean, standardError, want)
			}
		}
	}
}

func TestEveryAmountFromMinToMaxComesUp(t *testing.T) {
	dice, seen := rand.New(rand.NewPCG(2, 0)), map[int64]bool{}
	for range 5000 {
		seen[share(t, cashPool{100, 1500, 10, 50, 0}, 1, dice)[0]] = true
	}
	if len(seen) != 41 {
		t.Errorf("%d amounts came up, want all 41", len(seen))
	}
}

func TestEverySmallPurseIsEmptiedExactly(t *testing.T) {
	dice := rand.New(rand.NewPCG(3, 0))
	for range 20_000 {
		packets, least := 1+dice.Int64N(8), 1+dice.Int64N(4)
		most := least + dice.Int64N(6)
		share(t, cashPool{packets, packets*least + dice.Int64N(packets*(most-least)+1), least, most, 0}, packets, dice)
	}
}

func TestTheLargestPursesDoNotOverflow(t *testing.T) {
	dice := rand.New(rand.NewPCG(4, 0))
	for _, p := range []cashPool{
		{1, 1e15, 1, 1e15, 0}, {2, 1e15, 1, 1e15, 0}, {1e4, 1e15, 1, 1e15, 0},
		{1e12, 1e15, 1, 1e15, 0}, {1e12, 1e12, 1, 1e15, 0}, {1e12, 1e15, 1000, 1000, 0}, {1e12, 1e15 - 1, 1, 1000, 0},
	} {
		share(t, p, 1e4, dice)
	}
	if p := (cashPool{1 << 32, 1e15, 1 << 32, 1e15, 0}); p.payable() {
		t.Errorf("%+v counts as payable", p)
	}
}
