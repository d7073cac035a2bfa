package config

import (
	"strings"
	"time"

	"github.com/redrain/redrain/internal/message"
	"github.com/redrain/redrain/internal/spelling"
)

// This file is about dates and zones that mean something other than they seem to.
// Their meaning is promised, so the writer is told and nothing is changed.

// isDateAlone reports whether a time was written without a time of day, and so is 00:00.
func isDateAlone(o object, key string) bool {
	if !o.has(key) {
		return false
	}
	moment, err := spelling.Time(o.get(key).node.Text)
	return err == nil && moment.DateAlone
}

func (c *Campaign) formatDate(t time.Time) string { return t.In(c.Zone).Format(time.DateOnly) }

// dayLeftOut is the advice for a period that ends on a date alone.
func (c *Campaign) dayLeftOut(end time.Time) message.Message {
	return message.New("campaign:day_left_out", "a date alone means 00:00, so %s is left out; write %s 24:00 to include that day, or %s 00:00 if that is meant",
		end.In(c.Zone).Format("2 January"), c.formatDate(end), c.formatDate(end))
}

func (c *Campaign) warnOfEnd(o object, end time.Time) {
	if isDateAlone(o, "end") {
		c.warnings.add(o.get("end").position, "campaign:end_is_date", "%v", c.dayLeftOut(end))
	}
}

func (c *Campaign) warnOfExpiry(o object, p *Prize) {
	if isDateAlone(o, "expires") {
		c.warnings.add(o.get("expires").position, "campaign:expiry_is_date", "for %s, %v", p.named(), c.dayLeftOut(p.Expires))
	}
}

// endsAsDayOpens reports whether end is the 00:00 of start's own day. Its writer will have meant that day's 24:00.
func (c *Campaign) endsAsDayOpens(start, end time.Time) bool {
	midnight, _ := c.Day(start)
	return end.Equal(midnight)
}

func (c *Campaign) refuseEmptyDay(end value, start time.Time) {
	end.refuse("campaign:empty_day", "is not after the start, %s, since it is the moment at which that day begins; write %s 24:00 to include the day",
		c.formatTime(start), c.formatDate(start))
}

// usuallyMeant has the zones whose clocks are not those that most people know by the name.
var usuallyMeant = map[string]string{
	"EST": "America/New_York", "MST": "America/Denver", // these have no summer time
	"Asia/Urumqi": "Asia/Shanghai", "Asia/Kashgar": "Asia/Shanghai", // Xinjiang's official time is Beijing's
}

func (c *Campaign) warnOfZone(o object) {
	at, name := o.get("time_zone").position, c.Zone.String()
	offset := time.Date(lastYear, 1, 1, 0, 0, 0, 0, c.Zone).Format("-07:00") // none of these zones changes its clocks
	switch {
	case strings.HasPrefix(name, "Etc/GMT") && offset != "+00:00":
		c.warnings.add(at, "campaign:zone_sign", "%s runs at UTC%s, since in such names the sign is the other way round; write the zone of a city, such as Asia/Shanghai for UTC+08:00", name, offset)
	case usuallyMeant[name] != "":
		c.warnings.add(at, "campaign:zone_fixed", "%s runs at UTC%s all year, unlike the clocks of %s; write that if you mean those", name, offset, usuallyMeant[name])
	}
}
