package config

import (
	"fmt"
	"maps"
	"slices"

	"github.com/redrain/redrain/config/internal/spelling"
)

// taskPlaces remembers lines for the checks that come after Parse.
type taskPlaces struct {
	task, set place
	districts map[string]place
}

func (c *Campaign) readTask(v value) (Task, string) {
	o := v.object(keysOf("tasks")...)
	id := readOr(o.need("id", "hunt"), parseID, "")
	districts := readDistinct(o.get("districts").filledList("name a district, or remove the key to use the whole set"), parseDistrictID)
	per := readDistinct(o.get("per").list(), oneOf("district", "round"))
	task := Task{
		ID:        id,
		Name:      readOr(o.get("name"), parseName, id),
		Set:       readOr(o.need("pois", "stores"), parseID, ""),
		Merchant:  readReference(o.get("merchant"), "merchant", c.merchants),
		Districts: slices.Sorted(maps.Keys(districts)),
		Tries:     readOr(o.get("tries"), countBetween(1, maxTries), 1),
		Drops:     c.readDrops(o.need("drops", "[{prize: card, chance: 0.5, stock: 100}]")),
	}
	_, task.PerDistrict = per["district"]
	_, task.PerRound = per["round"]
	c.readTaskTimes(o, &task)
	c.places = append(c.places, taskPlaces{task: v.place, set: o.get("pois").place, districts: districts})
	return task, id
}

func readDistinct(items []value, parse func(string) (string, error)) map[string]place {
	places := make(map[string]place, len(items))
	for _, item := range items {
		word, ok := read(item, parse)
		if _, repeated := places[word]; ok && repeated {
			item.refuse("%s is listed twice; remove one", quote(word))
		} else if ok {
			places[word] = item.place
		}
	}
	return places
}

func (c *Campaign) readTaskTimes(o object, task *Task) {
	before := o.report.count
	task.Start = readOr(o.get("start"), c.parseTime, c.Start)
	task.End = readOr(o.get("end"), c.parseTime, c.End)
	if len(c.schedule) == 0 || o.report.count > before || c.OpenTime(task, task.End) > 0 {
		return
	}
	culprit := o.get("start")
	if !culprit.given() {
		culprit = o.get("end")
	}
	culprit.refuse("the task is never open: no round of the campaign falls between its start, %s, and its end, %s; move one of them",
		c.formatTime(task.Start), c.formatTime(task.End))
}

func (c *Campaign) readDrops(v value) (drops []Drop) {
	var total Chance
	lines, fallbackLine := map[string]int{}, 0
	for _, item := range v.filledList("add a drop") {
		drop := c.readDrop(item)
		if first, repeated := lines[drop.Prize]; repeated && drop.Prize != "" {
			item.refuse("the task already drops %s on line %d; join the two", quote(drop.Prize), first)
		}
		if drop.Fallback && fallbackLine != 0 {
			item.refuse("the task already has a fallback on line %d; give this drop a chance instead", fallbackLine)
		} else if drop.Fallback {
			fallbackLine = item.line
		}
		lines[drop.Prize] = item.line
		total += drop.Chance
		drops = append(drops, drop)
	}
	if total > Certain {
		v.refuse("the chances add up to %s, which is more than 1; lower them by %s", total, total-Certain)
	}
	return drops
}

func (c *Campaign) readDrop(v value) Drop {
	o := v.object(keysOf("drops")...)
	drop := Drop{Prize: readReference(o.need("prize", "card"), "prize", c.prizes)}
	drop.readOdds(o)
	drop.readPace(o.get("pace"))
	stock, stockOK := read(o.need("stock", "100"), countBetween(0, maxCount))
	drop.Stock = stock
	switch prize, known := c.Prize(drop.Prize); {
	case !known || prize.Kind == "":
	case prize.Kind != Cash:
		prize.refuseUnless(Cash, o, "budget")
	default:
		budget, budgetOK := c.readAmount(o.need("budget", "250"))
		if drop.BudgetMinor = budget; stockOK && budgetOK && prize.MaxMinor > 0 {
			c.checkBudget(o.get("budget"), drop, prize)
		}
	}
	return drop
}

func (d *Drop) readOdds(o object) {
	before := o.report.count
	d.Fallback = readOr(o.get("fallback"), parseBool, false)
	switch chance := o.get("chance"); {
	case d.Fallback && chance.given():
		chance.refuse("a fallback takes what the other drops leave; remove chance or fallback")
	case !d.Fallback && o.report.count == before && !slices.Contains(o.excused, "fallback"):
		d.Chance = readOr(o.need("chance", "0.05 (or fallback: true)"), ParseChance, 0)
	}
}

func (d *Drop) readPace(v value) {
	d.Pace = readOr(v, func(text string) (Rate, error) {
		if d.EvenPace = spelling.Fold(text) == "even"; d.EvenPace {
			return Rate{}, nil
		}
		rate, err := parseRate(text)
		if err != nil {
			return Rate{}, fmt.Errorf("%w, or the word even", err)
		}
		return rate, nil
	}, Rate{})
}
