package api

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/redrain/redrain/lottery"
)

const (
	catchUpTries = 8
	catchUpPause = 250 * time.Millisecond
)

type drawJSON struct {
	ID     string     `json:"id"`
	Result string     `json:"result"`
	Award  *awardJSON `json:"award,omitempty"`
}

func describeDraw(result lottery.Result) drawJSON {
	if result.Award == nil {
		return drawJSON{ID: result.ID, Result: "missed"}
	}
	return drawJSON{result.ID, "won", new(describeAward(*result.Award))}
}

func (s *server) draw(w http.ResponseWriter, c call) error {
	request, err := parseDraw(w, c)
	if err != nil {
		return err
	}
	result, err := s.drawWhenCaughtUp(c, request)
	switch {
	case c.inDoubt && errors.Is(err, lottery.ErrOverloaded): // which would promise that the draw was not made
		return unavailable("the player's own node did not answer; send the same request again")
	case err != nil:
		return err
	}
	return writeJSON(w, describeDraw(result))
}

// drawWhenCaughtUp gives the builder a moment, so that a draw right after an
// apply does not fail.
func (s *server) drawWhenCaughtUp(c call, request lottery.Request) (lottery.Result, error) {
	for tries := 1; ; tries++ {
		if err := s.inView(func(view *View) error { view.locate(&request); return nil }); err != nil {
			return lottery.Result{}, err
		}
		result, err := c.ledger.Draw(c.ctx, request)
		if !errors.Is(err, lottery.ErrBehind) || tries == catchUpTries {
			return result, err
		}
		if err := s.pause(c.ctx); err != nil {
			return result, err
		}
	}
}

func (s *server) pause(ctx context.Context) error {
	if !s.gates.catchingUp.TryEnter() {
		return lottery.ErrOverloaded
	}
	defer s.gates.catchingUp.Leave()
	select {
	case <-time.After(catchUpPause):
		return nil
	case <-ctx.Done():
		return lottery.ErrBehind
	}
}

// locate fills in what the generation knows of a point. It refuses nothing,
// since a key is replayed even after its point has gone.
func (v *View) locate(r *lottery.Request) {
	r.Revision, r.Set, r.Place = 0, v.Layout.Set(r.Campaign, r.Task), nil
	if published, ok := v.Catalog.Campaign(r.Campaign); ok {
		r.Revision = published.Number
	}
	if point, districts, ok := v.Places.Locate(r.Set, r.POI); ok {
		r.Place = &lottery.Place{District: districts.Smallest(), Districts: districts, Point: point}
	}
}
