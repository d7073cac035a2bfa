package webhook

import (
	"log/slog"
	"time"

	"golang.org/x/time/rate"

	"github.com/redrain/redrain/lottery/internal/tables"
)

// journal logs each kind of trouble at most once a minute. The events' rows hold the rest.
type journal struct {
	logger                          *slog.Logger
	database, failure, gaveUp, gone rate.Sometimes
}

func newJournal(logger *slog.Logger) *journal {
	j := &journal{logger: logger}
	for _, kind := range []*rate.Sometimes{&j.database, &j.failure, &j.gaveUp, &j.gone} {
		kind.Interval = time.Minute
	}
	return j
}

func (j *journal) databaseFailed(err error) {
	j.database.Do(func() { j.logger.Warn("webhooks wait for the database", "error", err) })
}

func (j *journal) note(o outcome) {
	switch event := o.after; {
	case o.gone:
		j.gone.Do(func() {
			j.logger.Error("a webhook endpoint answered 410 and is off; turn it on with: redrain webhooks enable", "event", event.ID())
		})
	case event.Delivery == tables.GaveUp:
		j.gaveUp.Do(func() {
			j.logger.Error("a webhook gave up; see: redrain webhooks status", "event", event.ID(), "error", event.LastError)
		})
	case event.Delivery == tables.Pending:
		j.failure.Do(func() {
			j.logger.Warn("a webhook failed and will be sent again", "event", event.ID(), "error", event.LastError)
		})
	}
}
