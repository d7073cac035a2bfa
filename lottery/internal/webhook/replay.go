package webhook

import (
	"context"

	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery/internal/rules"
	"github.com/redrain/redrain/lottery/internal/tables"
)

// Replay makes one event due again, or else all that gave up on an endpoint.
func (o Outbox) Replay(ctx context.Context, event, endpoint string) (count int64, err error) {
	switch {
	case (event == "") == (endpoint == ""):
		return 0, rules.Refuse(rules.Invalid, "name either one event to replay, or an endpoint for all that gave up on it")
	case endpoint != "":
		return o.replayAll(ctx, endpoint)
	}
	if err := o.replayOne(ctx, event); err != nil {
		return 0, err
	}
	return 1, nil
}

func (o Outbox) replayOne(ctx context.Context, id string) error {
	key, err := parseID(id)
	if err != nil {
		return err
	}
	return o.DB.Write(ctx, func(tx *sqldb.Tx) error {
		found, err := tables.Events.Lock(ctx, tx, key)
		switch {
		case err != nil:
			return err
		case len(found) == 0 || found[0].ID() != id:
			return rules.Refuse(rules.NotFound, "there is no event %s", id)
		case found[0].Type == tables.AwardPaying || found[0].Type == tables.AwardReopened:
			return rules.Refuse(rules.WrongState, "event %s is an %s, which is only for the record and is never sent", id, found[0].Type)
		}
		o.renew(&found[0])
		return tables.Events.Upsert(ctx, tx, found...)
	})
}

func (o Outbox) replayAll(ctx context.Context, endpoint string) (count int64, err error) {
	states, err := o.states(ctx)
	if err != nil {
		return 0, err
	}
	if _, ok := states[endpoint]; !ok {
		return 0, noEndpoint(endpoint)
	}
	for {
		found, renewed, err := o.replaySome(ctx, endpoint)
		if err != nil {
			return count, err
		}
		if count += renewed; found < rowsAtOnce {
			return count, nil
		}
	}
}

func (o Outbox) replaySome(ctx context.Context, endpoint string) (found int, renewed int64, err error) {
	var events []tables.Event
	err = o.DB.SelectContext(ctx, &events, "SELECT award, seq FROM events WHERE delivery = 'gave_up' AND endpoint = ? LIMIT ?", endpoint, rowsAtOnce)
	if err != nil || len(events) == 0 {
		return 0, 0, err
	}
	err = o.DB.Write(ctx, func(tx *sqldb.Tx) (err error) {
		renewed, err = rewrite(ctx, tx, events, func(event *tables.Event) {
			if event.Delivery == tables.GaveUp {
				o.renew(event)
			}
		})
		return err
	})
	return len(events), renewed, err
}

func (o Outbox) renew(event *tables.Event) {
	event.Delivery, event.DueAt, event.Sends = tables.Pending, rules.MillisOf(o.Now()), 0
}
