package config

// checkBudget holds that the budget can be split into stock amounts from min to max.
func (c *Campaign) checkBudget(v value, drop Drop, prize *Prize) {
	if !productFits(drop.Stock, prize.MaxMinor, maxTotal) {
		v.refuse("stock × max is more than %s; lower one of them", c.Currency.Format(maxTotal))
		return
	}
	format := c.Currency.Format
	if least := drop.Stock * prize.MinMinor; drop.BudgetMinor < least {
		v.refuse("%s cannot pay %d wins of at least %s; raise it to %s, or lower the stock to %d",
			format(drop.BudgetMinor), drop.Stock, format(prize.MinMinor), format(least), drop.BudgetMinor/prize.MinMinor)
	}
	if most := drop.Stock * prize.MaxMinor; drop.BudgetMinor > most {
		v.refuse("%s cannot be spent in %d wins of at most %s; lower it to %s, or raise the stock to %d",
			format(drop.BudgetMinor), drop.Stock, format(prize.MaxMinor), format(most), (drop.BudgetMinor-1)/prize.MaxMinor+1)
	}
}

// checkTotals holds that sums over all pools fit an int64, with room to spare.
func (c *Campaign) checkTotals(r *report, districts func(*Task) int) {
	poolsLeft, stockLeft, budgetLeft := int64(maxPools), int64(maxTotal), int64(maxTotal)
	for i := range c.Tasks {
		task, at := &c.Tasks[i], c.places[i].task
		pools := c.pools(task, districts(task))
		for _, drop := range task.Drops {
			switch {
			case pools > poolsLeft:
				r.add(at, "with this task the campaign has more than %d pools; use fewer drops, districts or rounds, or take one out of per", maxPools)
			case !productFits(pools, drop.Stock, stockLeft):
				r.add(at, "with this task the stock of all pools is more than %d; lower it", int64(maxTotal))
			case !productFits(pools, drop.BudgetMinor, budgetLeft):
				r.add(at, "with this task the budget of all pools is more than %s; lower it", c.Currency.Format(maxTotal))
			default:
				poolsLeft -= pools
				stockLeft -= pools * drop.Stock
				budgetLeft -= pools * drop.BudgetMinor
				continue
			}
			return
		}
	}
}

func (c *Campaign) pools(task *Task, districts int) int64 {
	pools := int64(1)
	if task.PerDistrict {
		pools *= int64(districts)
	}
	if task.PerRound {
		pools *= int64(len(c.scheduleOf(task)))
	}
	return pools
}

func productFits(a, b, limit int64) bool { return b == 0 || a <= limit/b }
