package desk

import (
	"errors"
	"testing"
	"time"

	"github.com/redrain/redrain/internal/limit"
)

func TestACrowdedDoorCountsNoGuess(t *testing.T) {
	withoutDatabase := &Desk{guessing: limit.NewGate(0, 0, 0)}
	if _, err := withoutDatabase.Door().SignIn(t.Context(), Credentials{"olga", "a password"}); !errors.Is(err, errDoorCrowded) {
		t.Errorf("got %v", err)
	}
}

func TestStrangersWhoFindTheLineFullCostNoQuery(t *testing.T) {
	withoutDatabase := &Desk{strangers: limit.NewGate(0, 0, 0), now: time.Now}
	door, ctx := withoutDatabase.Door(), t.Context()
	_, session := door.Identify(ctx, "made up")
	_, token := withoutDatabase.bearerOf(ctx, "made up")
	_, page := door.NeedsSetUp(ctx)
	_, setUp := door.SetUp(ctx, "made up", Credentials{})
	_, link := door.Enter(ctx, "made up")
	for i, err := range []error{session, token, page, setUp, link} {
		if !errors.Is(err, limit.ErrBusy) {
			t.Errorf("knock %d got %v", i, err)
		}
	}
	if _, err := door.Identify(ctx, ""); !errors.Is(err, errSignedOut) {
		t.Errorf("a visitor without a cookie got %v", err)
	}
}
