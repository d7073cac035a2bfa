package config_test

import (
	"errors"
	"fmt"
	"log"
	"time"

	"github.com/redrain/redrain/config"
)

func ExampleParse() {
	campaign, err := config.Parse([]byte(`
id: spring
name: Spring rain
time_zone: Europe/Berlin
start: 2027-03-01 00:00
end: 2027-03-08 00:00
prizes:
  - {id: card, name: Lucky card, kind: item}
tasks:
  - id: rain
    pois: stores
    drops:
      - {prize: card, chance: 0.5, stock: 1000}
`))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(campaign.Name, "starts at", campaign.Start.UTC().Format(time.RFC3339), "on", campaign.Sets())
	// Output: Spring rain starts at 2027-02-28T23:00:00Z on [stores]
}

// One call finds every problem in a file.
func ExampleProblems() {
	_, err := config.Parse([]byte(`id: spring
name: Spring rain
time_zone: Europe/Berlin
start: 2027-03-01 00:00
end: 2027-03-08 00:00
prizes: [{id: card, name: Lucky card, kind: item}]
tasks:
  - id: rain
    pois: stores
    drops:
      - prize: card
        chance: often
        stock: plenty
`))
	problems, _ := errors.AsType[config.Problems](err)
	for _, problem := range problems {
		fmt.Println(problem.Line, problem.Path)
	}
	// Output:
	// 12 tasks[0].drops[0].chance
	// 13 tasks[0].drops[0].stock
}
