package config

import (
	"cmp"
	"slices"
	"time"

	"github.com/redrain/redrain/config/internal/document"
)

const (
	defaultClaimRadiusMeters = 100
	defaultMaxSpeedKmh       = 300
	defaultCollectWithin     = 168 * time.Hour
)

// Parse reads a campaign file, YAML or JSON, and checks all that the file alone
// can show. Its error is [Problems].
func Parse(text []byte) (*Campaign, error) {
	var r report
	root, ok := readRoot(text, &r)
	if !ok {
		return nil, r.problems()
	}
	c := readCampaign(root)
	if r.count == 0 {
		c.checkTotals(&r, func(task *Task) int { return max(1, len(task.Districts)) })
		if fault := document.CheckSize(c.YAML()); fault != nil { // a revision is kept in that form, and must read back
			r.add(place{}, "once written out in full, %s", fault.Message)
		}
	}
	if r.count > 0 {
		return nil, r.problems()
	}
	return c, nil
}

func readCampaign(v value) *Campaign {
	o := v.object(keysOf("campaign")...)
	c := &Campaign{
		ID:                readOr(o.need("id", "spring"), parseID, ""),
		Name:              readOr(o.need("name", "Spring hunt"), parseName, ""),
		Zone:              readOr(o.need("time_zone", "Asia/Shanghai"), parseZone, time.UTC),
		Currency:          readOr(o.get("currency"), parseCurrency, Currency{}),
		ClaimRadiusMeters: readOr(o.get("claim_radius"), measureFrom(1, "metres"), defaultClaimRadiusMeters),
		Limits:            readLimits(o.get("limits")),
		Params:            o.get("params").params(),
	}
	c.readSchedule(o)
	c.Merchants, c.merchants = readEntries(o.get("merchants").list(), readMerchant)
	c.Prizes, c.prizes = readEntries(o.need("prizes", "[{id: card, kind: item}]").filledList("add a prize"), c.readPrize)
	if slices.ContainsFunc(c.Prizes, func(p Prize) bool { return p.Kind == Cash }) {
		o.need("currency", "CNY")
	}
	c.Tasks, c.tasks = readEntries(o.need("tasks", "[{id: hunt, pois: stores, drops: […]}]").filledList("add a task"), c.readTask)
	return c
}

// readEntries reads a list of things with ids, and indexes them.
func readEntries[T any](items []value, readOne func(value) (entry T, id string)) ([]T, map[string]*T) {
	if len(items) == 0 {
		return nil, nil
	}
	entries, index, lines := make([]T, len(items)), map[string]*T{}, map[string]int{}
	for i, item := range items {
		var id string
		entries[i], id = readOne(item)
		if first, taken := lines[id]; taken {
			item.refuse("the id %s is already used on line %d; give this one another", quote(id), first)
		} else if id != "" {
			index[id], lines[id] = &entries[i], item.line
		}
	}
	return entries, index
}

func readLimits(v value) Limits {
	o := v.object(keysOf("limits")...)
	return Limits{
		Wins:              readOr(o.get("wins"), parseQuota, 0),
		WinsPerDay:        readOr(o.get("wins_per_day"), parseQuota, 0),
		Cooldown:          readOr(o.get("cooldown"), durationFrom(0), 0),
		MaxSpeedKmh:       readOr(o.get("max_speed"), measureFrom(0, "km/h"), defaultMaxSpeedKmh),
		MaxAccuracyMeters: readOr(o.get("max_accuracy"), measureFrom(1, "metres"), 0),
	}
}

func readMerchant(v value) (Merchant, string) {
	o := v.object(keysOf("merchants")...)
	id := readOr(o.need("id", "cafe"), parseID, "")
	return Merchant{ID: id, Name: readOr(o.get("name"), parseName, id), Logo: readOr(o.get("logo"), parseLink, "")}, id
}

// readSchedule leaves c.schedule empty after a problem, which mutes the checks that rest on it.
func (c *Campaign) readSchedule(o object) {
	before := o.report.count
	c.Start = readOr(o.need("start", "2027-02-01 00:00"), c.parseTime, time.Time{})
	c.End = readOr(o.need("end", "2027-02-06 00:00"), c.parseTime, time.Time{})
	dated := !c.Start.IsZero() && !c.End.IsZero()
	if dated && !c.End.After(c.Start) {
		o.get("end").refuse("is not after the start, %s; move it later", c.formatTime(c.Start))
	}
	c.Rounds = readWindows(o.get("rounds"))
	if !dated || o.report.count > before {
		return
	}
	var ok bool
	if c.schedule, ok = c.planRounds(); !ok {
		o.get("rounds").refuse("make more than %d rounds from start to end; use fewer, or end sooner", maxDatedRounds)
	} else if len(c.schedule) == 0 {
		o.get("rounds").refuse("none falls between start and end, so the campaign is never open; move a round or the dates")
	}
}

func readWindows(v value) (windows []Window) {
	for _, item := range v.list() {
		window, ok := read(item, parseWindow)
		if !ok {
			continue
		}
		if i := slices.IndexFunc(windows, window.overlaps); i >= 0 {
			item.refuse("%s overlaps %s; shorten one, or join them", window, windows[i])
			continue
		}
		windows = append(windows, window)
	}
	slices.SortFunc(windows, func(a, b Window) int { return cmp.Compare(a.Start, b.Start) })
	return windows
}
