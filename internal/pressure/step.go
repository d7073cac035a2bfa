package pressure

import (
	"fmt"
	"slices"
	"strings"
)

// Step is a degree of degradation. Each includes those before it.
type Step int32

// The steps, in the order in which they are taken.
const (
	Normal Step = iota
	SlowRefresh
	OlderCounts
	Shed
)

var stepNames = []string{"normal", "slow-refresh", "older-counts", "shed"}

func (s Step) String() string { return stepNames[s] }

// Choice is what an operator has set: [Auto], or the name of a step to force. Empty means Auto.
type Choice string

// Auto leaves the step to the node.
const Auto Choice = "auto"

// Step returns the step that the choice forces, if it does.
func (c Choice) Step() (step Step, forced bool) {
	i := slices.Index(stepNames, string(c))
	return Step(max(0, i)), i >= 0
}

// Check refuses a word that is no choice.
func (c Choice) Check() error {
	if _, forced := c.Step(); !forced && c != Auto {
		return fmt.Errorf("must be one of %s, %s; not %.40q", Auto, strings.Join(stepNames, ", "), string(c))
	}
	return nil
}
