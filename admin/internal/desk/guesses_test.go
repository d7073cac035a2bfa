package desk

import (
	"errors"
	"testing"

	"github.com/redrain/redrain/internal/limit"
)

func TestACrowdedDoorCountsNoGuess(t *testing.T) {
	withoutDatabase := &Desk{guessing: limit.NewGate(0, 0, 0)}
	if _, err := withoutDatabase.Door().SignIn(t.Context(), Credentials{"olga", "a password"}); !errors.Is(err, errDoorCrowded) {
		t.Errorf("got %v", err)
	}
}
