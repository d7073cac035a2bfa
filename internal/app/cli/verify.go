package cli

import (
	"fmt"

	"github.com/redrain/redrain/internal/app/node"
	"github.com/redrain/redrain/lottery"
)

// faultsShown keeps the report of a badly damaged ledger readable, and bounds its memory.
const faultsShown = 1000

type verifyCommand struct{}

func (*verifyCommand) Help() string { return examples("verify --data /srv/redrain") }

func (*verifyCommand) Run(e *env, stores *node.Stores) error {
	first := []lottery.Fault{}
	audit, err := stores.Ledger.Verify(e.ctx, func(fault lottery.Fault) {
		if len(first) < faultsShown {
			first = append(first, fault)
		}
	})
	if err != nil {
		return err
	}
	err = e.print(struct {
		OK bool `json:"ok"`
		lottery.Audit
		First []lottery.Fault `json:"first_faults"`
	}{audit.Faults == 0, audit, first}, func(t *text) {
		for _, fault := range first {
			t.line("%s: %s", fault.Check, fault.Detail)
		}
		t.line("Recounted %s in %s: %s.", count(audit.Awards, "award"), count(audit.Pools, "pool"), count(audit.Faults, "fault"))
	})
	if err == nil && audit.Faults > 0 {
		return fmt.Errorf("the ledger has %s; pause the campaigns that they name, and keep a copy of the database", count(audit.Faults, "fault"))
	}
	return err
}
