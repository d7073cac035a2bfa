package desk

import (
	"context"
	"errors"
	"time"
)

const (
	uploadLookEvery = 500 * time.Millisecond
	uploadIdleLimit = 2 * time.Hour
)

// uploadHolder has an upload's file, and does what its row asks for. So any
// node can correct, confirm or cancel it, by changing the row.
type uploadHolder struct {
	desk   *Desk
	id     string
	file   scratchFile
	nudges chan struct{}

	// turn is the latest that was started.
	turn      *uploadTurn
	idleSince time.Time
}

// hold returns when the upload has ended, or the desk closes.
func (h *uploadHolder) hold(ctx context.Context) {
	defer h.leave(ctx)
	ticker := time.NewTicker(uploadLookEvery)
	defer ticker.Stop()
	for seen := h.desk.now(); h.desk.now().Sub(seen) <= uploadLease; {
		state, err := h.look(ctx)
		if err != nil {
			h.desk.logger.Warn("an upload's row is out of reach", "upload", h.id, "error", err)
		} else if seen = h.desk.now(); state.Ended() {
			return
		}
		select {
		case <-ticker.C:
		case <-h.nudges:
		case <-h.desk.uploads.closing:
			return
		}
	}
}

// look writes only when there is something to say, or the lease needs it.
func (h *uploadHolder) look(ctx context.Context) (uploadState, error) {
	bounded, cancel := context.WithTimeout(ctx, closingTime)
	defer cancel()
	state, err := h.desk.readUpload(bounded, h.desk.db, h.id, "")
	if err == nil && (state.Busy() || h.desk.now().Sub(state.AliveAt) > uploadLease/6) {
		state, err = h.desk.changeUpload(bounded, h.id, h.report)
	}
	if err != nil || !state.Busy() {
		return state, err
	}
	if h.idleSince = h.desk.now(); h.turn == nil || h.turn.Turn != state.Turn {
		h.turn.stop()
		h.turn = h.startTurn(ctx, state)
	}
	if state.Stage == stageCancelling {
		h.turn.cancel()
	}
	return state, nil
}

// report renews the lease, and says how the turn is doing.
func (h *uploadHolder) report(s *uploadState) error {
	s.AliveAt = h.desk.now()
	if h.turn != nil && h.turn.Turn == s.Turn {
		h.turn.report(s)
	}
	if !s.Busy() && !s.Ended() && s.AliveAt.Sub(h.idleSince) > uploadIdleLimit {
		s.Stage, s.Problem = stageFailed, problemIdle
	}
	return nil
}

func (h *uploadHolder) leave(ctx context.Context) {
	h.turn.stop()
	ctx, cancel := context.WithTimeout(ctx, closingTime)
	defer cancel()
	_, err := h.desk.changeUpload(ctx, h.id, func(s *uploadState) error {
		if h.turn != nil && h.turn.imported() {
			h.turn.report(s)
		}
		s.orphan()
		return nil
	})
	if err := errors.Join(err, h.file.Close()); err != nil {
		h.desk.logger.Warn("an upload was not put away cleanly", "upload", h.id, "error", err)
	}
}
