// Redrain runs location-based prize campaigns. Try it with `redrain demo`.
package main

import (
	"os"

	"github.com/redrain/redrain/internal/app/cli"
)

func main() { os.Exit(cli.Main()) }
