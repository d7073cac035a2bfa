package lottery

import (
	"context"
	"errors"
	"time"

	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/lottery/internal/activity"
	"github.com/redrain/redrain/lottery/internal/recent"
)

const lastSaveTimeout = 2 * time.Second

// Activity is a campaign's draws over time, in about 200 even steps at most.
type Activity = activity.Series

// gauges are what a ledger keeps in memory for those who watch it.
type gauges struct {
	tally  activity.Tally
	series recent.Answers[seriesKey, Activity]
	stocks recent.Answers[string, Stock]
}

type seriesKey struct {
	campaign string
	length   time.Duration
}

// count notes a committed draw. An unknown campaign is left out, since anyone can make its id up.
func (l *Ledger) count(t *ticket, now time.Time) {
	refusal, refused := errors.AsType[*Refusal](t.err)
	switch tally := &l.gauges.tally; {
	case l.control.campaigns[t.Campaign] == nil:
	case refused:
		tally.Count(t.Campaign, now, string(refusal.Code), 0)
	case t.err != nil || t.replayed:
	case t.result.Award == nil:
		tally.Count(t.Campaign, now, activity.Missed, 0)
	default:
		tally.Count(t.Campaign, now, activity.Won, t.result.Award.AmountMinor)
	}
}

// SaveActivity adds the draws that this ledger has counted since the last call
// to those of all nodes. A server calls it every few seconds, and Close does.
func (l *Ledger) SaveActivity(ctx context.Context) error { return l.gauges.tally.Save(ctx, l.db) }

func (l *Ledger) saveLastActivity(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), lastSaveTimeout)
	defer cancel()
	_ = l.SaveActivity(ctx) // without a database the last seconds are lost, as in a crash
}

// Activity returns what has been saved of the last stretch of a campaign, up
// to now or to its end. A length of 0 is all of it. The answer may be a second
// old, is shared, and must not be changed.
func (l *Ledger) Activity(ctx context.Context, campaign *config.Campaign, length time.Duration) (Activity, error) {
	return l.gauges.series.Get(seriesKey{campaign.ID, length}, func(Activity) (Activity, error) {
		until := l.now()
		if campaign.End.Before(until) {
			until = campaign.End
		}
		from := until.Add(-length)
		if length == 0 && campaign.Start.Before(until) {
			from = campaign.Start
		}
		return activity.Read(ctx, l.db, campaign.ID, from, until, l.now())
	})
}
