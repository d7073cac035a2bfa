package bench

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// listing is what a rehearsal needs of /v1/campaigns.
type listing struct {
	Campaigns  []campaign
	ServerTime time.Time `json:"server_time"`
}

type campaign struct {
	ID                string
	Live, Paused      bool
	Rounds            []struct{ Start, End time.Time }
	ClaimRadiusMeters float64 `json:"claim_radius"`
	MaxAccuracyMeters float64 `json:"max_accuracy"`
	Tasks             []struct {
		ID    string
		Tries int
	}
}

// open returns a campaign from which one can draw now.
func (l listing) open(id string) (campaign, error) {
	i := slices.IndexFunc(l.Campaigns, func(c campaign) bool { return c.ID == id })
	if i < 0 {
		return campaign{}, fmt.Errorf("the server has no campaign %q, or it has ended; %s", id, l.offer())
	}
	switch c := l.Campaigns[i]; {
	case c.Paused:
		return c, fmt.Errorf("campaign %q is paused; `redrain resume %[1]s` lifts that", id)
	case len(c.Rounds) == 0:
		return c, fmt.Errorf("campaign %q is closed: its last round is over", id)
	case !c.Live:
		return c, fmt.Errorf("campaign %q is closed until %s; to rehearse now, apply a copy that is open, under another id", id, c.Rounds[0].Start.Format(time.RFC3339))
	default:
		return c, nil
	}
}

func (l listing) offer() string {
	if len(l.Campaigns) == 0 {
		return "none is live or coming"
	}
	var ids []string
	for _, c := range l.Campaigns {
		ids = append(ids, c.ID)
	}
	return "live or coming are: " + strings.Join(ids, ", ")
}

// closesAt returns the end of the open round and of those that follow it without a gap.
func (c campaign) closesAt() time.Time {
	end := c.Rounds[0].End
	for _, round := range c.Rounds[1:] {
		if round.Start.Equal(end) {
			end = round.End
		}
	}
	return end
}
