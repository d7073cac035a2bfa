package config

import "slices"

// This file has the rules across keys, which the rows in keys.go name. Each is
// silent where a value that it needs was refused, so that one mistake makes one problem.

// The limits of a whole campaign. The manual lists them too.
const (
	maxTotal       = 1_000_000_000_000_000_000 // stock, or minor units, over all pools
	maxPools       = 10_000_000
	maxDatedRounds = 100_000
)

// The limits of a transfer by WeChat Pay.
const (
	weChatCurrency      = "CNY"
	weChatMinMinor      = 10
	weChatUsualMaxMinor = 20_000  // a merchant can have it raised
	weChatRealNameMinor = 200_000 // from this amount on, it wants the winner's real name
)

// checkSchedule dates the rounds. After a problem c.schedule stays empty.
func (c *Campaign) checkSchedule(o object) {
	var ok bool
	switch {
	case c.Start.IsZero() || c.End.IsZero():
	case c.endsAsDayOpens(c.Start, c.End):
		c.refuseEmptyDay(o.get("end"), c.Start)
	case !c.End.After(c.Start):
		o.get("end").refuse("campaign:end_before_start", "is not after the start, %s; move it later", c.formatTime(c.Start))
	case o.accepted("rounds") && o.accepted("days") && c.checkDaysHaveRounds(o):
		if c.schedule, ok = c.planRounds(); !ok {
			o.get("rounds").refuse("campaign:too_many_rounds", "make more than %d rounds from start to end; use fewer, or end sooner", maxDatedRounds)
		} else if len(c.schedule) == 0 && c.opensOnOtherDays() {
			o.get("days").refuse("campaign:on_no_day", "the campaign is never open: no round between start and end begins on these days; add a day, or move the dates")
		} else if len(c.schedule) == 0 {
			o.get("rounds").refuse("campaign:never_open", "none falls between start and end, so the campaign is never open; move a round or the dates")
		}
	}
}

func (c *Campaign) opensOnOtherDays() bool {
	schedule, ok := (&Campaign{Zone: c.Zone, Start: c.Start, End: c.End, Rounds: c.Rounds}).planRounds()
	return !ok || len(schedule) > 0
}

func (c *Campaign) checkDaysHaveRounds(o object) (ok bool) {
	if ok = len(c.Rounds) > 0 || !o.has("days"); !ok {
		o.get("days").refuse("campaign:days_without_rounds", `needs rounds to begin on those days; add rounds, such as ["00:00-24:00"] for whole days`)
	}
	return ok
}

func (t *Task) checkSet(o object) {
	if o.accepted("claim") && t.Claim.HasPoints() && !slices.Contains(o.excused, "claim") {
		o.need("pois", "stores")
	}
}

func (c *Campaign) checkMerchants(_ value, items []value) {
	c.merchants = indexByID(c.Merchants, items, func(m *Merchant) string { return m.ID })
}

func (c *Campaign) checkPrizes(_ value, items []value) {
	c.prizes = indexByID(c.Prizes, items, func(p *Prize) string { return p.ID })
}

func (c *Campaign) checkTasks(_ value, items []value) {
	c.tasks = indexByID(c.Tasks, items, func(t *Task) string { return t.ID })
}

// indexByID refuses the items that repeat an id.
func indexByID[T any](entries []T, items []value, idOf func(*T) string) map[string]*T {
	index, lines := make(map[string]*T, len(items)), make(map[string]int, len(items))
	for i, item := range items {
		if id := idOf(&entries[i]); index[id] != nil {
			item.refuse("campaign:id_taken", "the id %s is already used on line %d; give this one another", quote(id), lines[id])
		} else if id != "" {
			index[id], lines[id] = &entries[i], item.line
		}
	}
	return index
}

func (c *Campaign) checkMerchantExists(o object, id string) {
	if id != "" && c.merchants[id] == nil {
		o.get("merchant").refuse("campaign:unknown_merchant", "there is no merchant %s; %s", quote(id), suggest(o.report, id, c.merchants, "add it under merchants"))
	}
}

func (c *Campaign) checkPrizeExists(o object, id string) {
	if id != "" && c.prizes[id] == nil {
		o.get("prize").refuse("campaign:unknown_prize", "there is no prize %s; %s", quote(id), suggest(o.report, id, c.prizes, "add it under prizes"))
	}
}

func (c *Campaign) checkCurrency(o object) {
	if slices.ContainsFunc(c.Prizes, func(p Prize) bool { return p.Kind == Cash }) {
		o.need("currency", "CNY")
	}
}

// checkAmounts sets min and max to zero after a problem with either.
func (c *Campaign) checkAmounts(o object, p *Prize) {
	format := c.Currency.Format
	switch weChat := p.Payout == PayoutWeChat; {
	case c.Currency.Code == "" || !o.has("min") || !o.has("max"):
	case p.MinMinor == 0:
		o.get("min").refuse("campaign:min_zero", "would let a winner get nothing; write at least %s", format(1))
	case p.MaxMinor < p.MinMinor:
		o.get("max").refuse("campaign:max_below_min", "is less than min; write at least %s", format(p.MinMinor))
	case o.has("step") && p.StepMinor == 0:
		o.get("step").refuse("campaign:min_zero", "would let a winner get nothing; write at least %s", format(1))
	case !c.fitsStep(o.get("min"), p.MinMinor, p) || !c.fitsStep(o.get("max"), p.MaxMinor, p):
	case weChat && c.Currency.Code != weChatCurrency:
		o.get("payout").refuse("campaign:wechat_currency", "WeChat Pay pays %s, not %s; write manual or webhook", weChatCurrency, c.Currency.Code)
	case weChat && p.MinMinor < weChatMinMinor:
		o.get("min").refuse("campaign:wechat_min", "is less than WeChat Pay transfers; write at least %s", format(weChatMinMinor))
	case weChat && p.MaxMinor >= weChatRealNameMinor:
		o.get("max").refuse("campaign:wechat_real_name", "is so much that WeChat Pay wants the winner's real name; write at most %s, or another payout", format(weChatRealNameMinor-1))
	default:
		return
	}
	p.MinMinor, p.MaxMinor = 0, 0
}

// fitsStep refuses an amount that is no multiple of the prize's step.
func (c *Campaign) fitsStep(v value, minor int64, p *Prize) bool {
	step, format := max(1, p.StepMinor), c.Currency.Format
	if rest := minor % step; rest != 0 {
		v.refuse("campaign:off_step", "%s is no multiple of the step, %s; write %s or %s", format(minor), format(step), format(max(step, minor-rest)), format(max(step, minor-rest)+step))
	}
	return minor%step == 0
}

func (c *Campaign) checkExpiry(o object, p *Prize) {
	switch {
	case !o.has("expires") || p.Expires.After(c.Start):
		c.warnOfExpiry(o, p)
	case c.endsAsDayOpens(c.Start, p.Expires):
		c.refuseEmptyDay(o.get("expires"), c.Start)
	default:
		o.get("expires").refuse("campaign:expires_before_start", "is not after the campaign's start, %s, so no coupon could be used; move it later", c.formatTime(c.Start))
	}
}

func (c *Campaign) checkTaskOpens(o object, task *Task) {
	if len(c.schedule) == 0 || !o.accepted("start") || !o.accepted("end") || !o.accepted("days") || !c.checkDaysHaveRounds(o) {
		return
	}
	if c.OpenTime(&Task{Start: task.Start, End: task.End}, task.End) > 0 {
		if c.planDays(task.Days); len(c.scheduleOf(task)) == 0 {
			o.get("days").refuse("campaign:task_on_no_day", "the task is never open: none of its rounds begins on these days; add a day, or move the dates")
		}
		return
	}
	switch start, end := o.get("start"), o.get("end"); {
	case end.given() && task.Start.Before(c.End) && c.endsAsDayOpens(task.Start, task.End) && task.End.Add(day).After(c.Start):
		c.refuseEmptyDay(end, task.Start)
	case c.endsAsDayOpens(task.Start, c.End):
		start.refuse("campaign:task_on_day_left_out", "the task is never open: the campaign ends as that day begins; end the campaign at %s 24:00 to include the day, or move the task", c.formatDate(c.End))
	case !task.Start.Before(c.End):
		start.refuse("campaign:task_after_campaign", "the task is never open: it starts when the campaign has ended, at %s; move it earlier", c.formatTime(c.End))
	case !task.End.After(c.Start):
		end.refuse("campaign:task_before_campaign", "the task is never open: it ends before the campaign starts, at %s; move it later", c.formatTime(c.Start))
	case !task.End.After(task.Start):
		end.refuse("campaign:end_before_start", "is not after the start, %s; move it later", c.formatTime(task.Start))
	default:
		if !start.given() {
			start = end
		}
		start.refuse("campaign:task_never_open", "the task is never open: no round of the campaign falls between its start, %s, and its end, %s; move one of them",
			c.formatTime(task.Start), c.formatTime(task.End))
	}
}

func (t *Task) checkDrops(list value, items []value) {
	var total Chance
	lines, fallbackLine := map[string]int{}, 0
	for i, drop := range t.Drops {
		if first, repeated := lines[drop.Prize]; repeated && drop.Prize != "" {
			items[i].refuse("campaign:prize_twice", "the task already drops %s on line %d; join the two", quote(drop.Prize), first)
		}
		if drop.Fallback && fallbackLine != 0 {
			items[i].refuse("campaign:second_fallback", "the task already has a fallback on line %d; give this drop a chance instead", fallbackLine)
		} else if drop.Fallback {
			fallbackLine = items[i].line
		}
		lines[drop.Prize] = items[i].line
		total += drop.Chance
	}
	if total > Certain {
		list.refuse("campaign:chances_over_one", "the chances add up to %s, which is more than 1; lower them by %s", total, total-Certain)
	}
}

// checkBudget requires that the budget can be split into stock amounts from min to max.
func (c *Campaign) checkBudget(o object, drop *Drop) {
	prize, format, v := c.prizes[drop.Prize], c.Currency.Format, o.get("budget")
	switch least, most := drop.Stock*prize.MinMinor, drop.Stock*prize.MaxMinor; {
	case prize.MaxMinor == 0 || !o.has("stock") || !o.has("budget"):
	case !productFits(drop.Stock, prize.MaxMinor, maxTotal): // least and most may have overflowed
		v.refuse("campaign:drop_too_large", "stock × max is more than %s; lower one of them", format(maxTotal))
	case drop.BudgetMinor < least:
		v.refuse("campaign:budget_too_small", "%s cannot pay %d wins of at least %s; raise it to %s, or lower the stock to %d",
			format(drop.BudgetMinor), drop.Stock, format(prize.MinMinor), format(least), drop.BudgetMinor/prize.MinMinor)
	case drop.BudgetMinor > most:
		v.refuse("campaign:budget_too_large", "%s cannot be spent in %d wins of at most %s; lower it to %s, or raise the stock to %d",
			format(drop.BudgetMinor), drop.Stock, format(prize.MaxMinor), format(most), (drop.BudgetMinor-1)/prize.MaxMinor+1)
	default:
		c.fitsStep(v, drop.BudgetMinor, prize)
	}
}

// leastSize is the least that a task can come to, before its places are known.
func (c *Campaign) leastSize(task *Task) (pools, shares int64) {
	if pools = c.poolRounds(task); task.PerDistrict {
		pools *= int64(max(1, len(task.Districts)))
	}
	return pools, pools
}

// checkTotals requires that sums over all pools fit an int64, with room to spare.
func (c *Campaign) checkTotals(r *report, size func(*Task) (pools, shares int64)) {
	poolsLeft, stockLeft, budgetLeft := int64(maxPools), int64(maxTotal), int64(maxTotal)
	for i := range c.Tasks {
		task, at := &c.Tasks[i], c.positions[i].task
		pools, shares := size(task)
		for _, drop := range task.Drops {
			switch {
			case pools > poolsLeft:
				r.add(at, "campaign:too_many_pools", "with this task the campaign has more than %d pools; use fewer drops, districts or rounds, or take one out of per", maxPools)
			case !productFits(shares, drop.Stock, stockLeft):
				r.add(at, "campaign:total_stock", "with this task the stock of all pools is more than %d; lower it", int64(maxTotal))
			case !productFits(shares, drop.BudgetMinor, budgetLeft):
				r.add(at, "campaign:total_budget", "with this task the budget of all pools is more than %s; lower it", c.Currency.Format(maxTotal))
			default:
				poolsLeft -= pools
				stockLeft -= shares * drop.Stock
				budgetLeft -= shares * drop.BudgetMinor
				continue
			}
			return
		}
	}
}

func productFits(a, b, limit int64) bool { return b == 0 || a <= limit/b }
