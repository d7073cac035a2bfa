package rules

import (
	"math"

	"github.com/redrain/redrain/config"
)

// cashPool is what remains of a cash pool. All money is in minor units.
type cashPool struct {
	packets, money int64
	least, most    int64 // in one packet
	step           int64 // divides least and most; 0 stands for 1
}

func cashPoolOf(drop *config.Drop, prize *config.Prize, stock Stock) cashPool {
	return cashPool{drop.Stock - stock.Issued, drop.BudgetMinor - stock.SpentMinor, prize.MinMinor, prize.MaxMinor, prize.StepMinor}
}

// payable reports whether the packets can hold exactly the money.
func (p cashPool) payable() bool {
	return times(p.packets, p.least) <= p.money && p.money <= times(p.packets, p.most) && p.money%max(1, p.step) == 0
}

// take returns the amount of the next packet. It leaves the pool payable, so
// the last packet empties it, and its expectation is exactly money/packets, so
// nobody gains by coming early or late.
func (p cashPool) take(dice Dice) int64 {
	if p.step > 1 {
		return p.step * cashPool{p.packets, p.money / p.step, p.least / p.step, p.most / p.step, 1}.take(dice)
	}
	low := max(p.least, p.money-times(p.packets-1, p.most))
	high := min(p.most, p.money-times(p.packets-1, p.least))
	if low == high {
		return low
	}
	mean := p.money / p.packets
	if dice.Int64N(p.packets) < p.money%p.packets {
		mean++
	}
	// Go below or above the mean, each as often as the other side is wide. The
	// two balance, and every amount from low to high can come up.
	if dice.Int64N(high-low) < high-mean {
		return mean - dice.Int64N(mean-low+1)
	}
	return mean + dice.Int64N(high-mean+1)
}

// times multiplies two numbers that are not negative, and saturates.
func times(a, b int64) int64 {
	if a > 0 && b > math.MaxInt64/a {
		return math.MaxInt64
	}
	return a * b
}
