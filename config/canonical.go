package config

import (
	"strconv"
	"strings"

	"github.com/redrain/redrain/config/internal/document"
)

// YAML returns the campaign as a tidy file that [Parse] reads back to the same
// terms. Campaigns with the same terms give the same bytes. Defaults that bear on
// a draw are written out, so that a stored revision never changes its meaning.
func (c *Campaign) YAML() []byte {
	var f fields
	f.text("id", c.ID)
	f.text("name", c.Name)
	f.text("time_zone", c.Zone.String())
	f.bare("start", c.formatTime(c.Start))
	f.bare("end", c.formatTime(c.End))
	f.bare("rounds", flowList(c.Rounds, func(w Window) string { return document.Quote(w.String()) }))
	f.text("currency", c.Currency.Code)
	f.bare("claim_radius", formatMeasure(c.ClaimRadiusMeters))
	f.bare("limits", c.Limits.fields().flow())
	f.bare("params", string(c.Params))
	blockList(&f, "merchants", c.Merchants, func(m Merchant) fields { return fields{m.fields().flow()} })
	blockList(&f, "prizes", c.Prizes, func(p Prize) fields { return fields{c.prizeFields(p).flow()} })
	blockList(&f, "tasks", c.Tasks, c.taskFields)
	return []byte(strings.Join(f, "\n") + "\n")
}

func (l Limits) fields() (f fields) {
	f.count("wins", l.Wins)
	f.count("wins_per_day", l.WinsPerDay)
	f.duration("cooldown", l.Cooldown)
	f.bare("max_speed", formatMeasure(l.MaxSpeedKmh))
	if l.MaxAccuracyMeters > 0 {
		f.bare("max_accuracy", formatMeasure(l.MaxAccuracyMeters))
	}
	return f
}

func (m Merchant) fields() (f fields) {
	f.idAndName(m.ID, m.Name)
	f.text("logo", m.Logo)
	return f
}

func (c *Campaign) prizeFields(p Prize) (f fields) {
	f.idAndName(p.ID, p.Name)
	f.text("kind", string(p.Kind))
	f.text("merchant", p.Merchant)
	if p.Kind == Cash {
		f.bare("min", c.Currency.Format(p.MinMinor))
		f.bare("max", c.Currency.Format(p.MaxMinor))
		f.text("payout", string(p.Payout))
		f.duration("collect_within", p.CollectWithin)
	}
	if !p.Expires.IsZero() {
		f.text("expires", c.formatTime(p.Expires))
	}
	if p.ImportedCodes {
		f.bare("codes", "imported")
	}
	f.count("per_user", p.PerUser)
	f.count("per_user_per_day", p.PerUserPerDay)
	f.duration("cooldown", p.Cooldown)
	f.bare("rate", p.Rate.String())
	f.text("image", p.Image)
	f.text("endpoint", p.Endpoint)
	f.bare("params", string(p.Params))
	return f
}

func (c *Campaign) taskFields(task Task) (f fields) {
	f.idAndName(task.ID, task.Name)
	f.text("pois", task.Set)
	f.text("merchant", task.Merchant)
	if !task.Start.Equal(c.Start) {
		f.bare("start", c.formatTime(task.Start))
	}
	if !task.End.Equal(c.End) {
		f.bare("end", c.formatTime(task.End))
	}
	f.bare("districts", flowList(task.Districts, document.QuoteIfNeeded))
	var per []string
	if task.PerDistrict {
		per = append(per, "district")
	}
	if task.PerRound {
		per = append(per, "round")
	}
	f.bare("per", flowList(per, document.QuoteIfNeeded))
	f.count("tries", task.Tries)
	blockList(&f, "drops", task.Drops, func(d Drop) fields { return fields{c.dropFields(d).flow()} })
	return f
}

func (c *Campaign) dropFields(drop Drop) (f fields) {
	f.text("prize", drop.Prize)
	if drop.Fallback {
		f.bare("fallback", "true")
	} else {
		f.bare("chance", drop.Chance.String())
	}
	f.bare("stock", strconv.FormatInt(drop.Stock, 10))
	if prize, ok := c.Prize(drop.Prize); ok && prize.Kind == Cash {
		f.bare("budget", c.Currency.Format(drop.BudgetMinor))
	}
	if drop.EvenPace {
		f.bare("pace", "even")
	}
	f.bare("pace", drop.Pace.String())
	return f
}

func formatMeasure(measure float64) string { return strconv.FormatFloat(measure, 'f', -1, 64) }
