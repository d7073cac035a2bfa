package lottery

import (
	"maps"
	"sync"
	"time"

	"github.com/redrain/redrain/config"
)

// readingKeptFor frees the readings of campaigns that have ended.
const readingKeptFor = time.Minute

// reading is one snapshot of a round's counters. Its Issued may leave pools out.
type reading struct {
	Counters
	// Total is what all pools have issued, those left out too.
	Total int64
}

// lastReadings keeps the last whole reading of each campaign.
type lastReadings struct {
	sync.Mutex
	byCampaign map[string]roundReading
}

type roundReading struct {
	round  int64
	keptAt time.Time
	reading
}

// updatedBy lays news over a whole reading. Counters only grow, so a change that
// the news left out would show in the total: no clock needs to be trusted.
func (r reading) updatedBy(news reading) (issued map[config.Pool]int64, whole bool) {
	total, changed := r.Total, false
	for pool, count := range news.Issued {
		growth := count - r.Issued[pool]
		total, changed = total+growth, changed || growth != 0
	}
	if total != news.Total || !changed {
		return r.Issued, total == news.Total
	}
	issued = maps.Clone(r.Issued)
	maps.Copy(issued, news.Issued)
	return issued, true
}

func (r *lastReadings) get(campaign string, round int64) (roundReading, bool) {
	r.Lock()
	defer r.Unlock()
	last, ok := r.byCampaign[campaign]
	return last, ok && last.round == round
}

func (r *lastReadings) put(campaign string, round int64, whole reading) {
	r.Lock()
	defer r.Unlock()
	if r.byCampaign == nil {
		r.byCampaign = map[string]roundReading{}
	}
	now := time.Now()
	maps.DeleteFunc(r.byCampaign, func(_ string, old roundReading) bool { return now.Sub(old.keptAt) > readingKeptFor })
	r.byCampaign[campaign] = roundReading{round, now, whole}
}
