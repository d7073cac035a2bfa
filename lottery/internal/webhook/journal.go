package webhook

import (
	"log/slog"
	"time"

	"github.com/redrain/redrain/internal/limit"
	"github.com/redrain/redrain/lottery/internal/tables"
)

// journal logs each kind of trouble at most once a minute. The events' rows hold the rest.
type journal struct {
	logger                          *slog.Logger
	database, failure, gaveUp, gone limit.Throttle
}

func newJournal(logger *slog.Logger) *journal {
	j := &journal{logger: logger}
	for _, kind := range []*limit.Throttle{&j.database, &j.failure, &j.gaveUp, &j.gone} {
		kind.Interval = time.Minute
	}
	return j
}

func (j *journal) databaseFailed(err error) {
	if j.database.Due(time.Now()) {
		j.logger.Warn("webhooks wait for the database", "error", err)
	}
}

func (j *journal) note(o outcome) {
	switch event, now := o.after, time.Now(); {
	case o.gone && j.gone.Due(now):
		j.logger.Error("a webhook endpoint answered 410 and is off; turn it on with: redrain webhooks enable", "event", event.ID())
	case o.gone:
	case event.Delivery == tables.GaveUp && j.gaveUp.Due(now):
		j.logger.Error("a webhook gave up; see: redrain webhooks status", "event", event.ID(), "error", event.LastError)
	case event.Delivery == tables.Pending && j.failure.Due(now):
		j.logger.Warn("a webhook failed and will be sent again", "event", event.ID(), "error", event.LastError)
	}
}
