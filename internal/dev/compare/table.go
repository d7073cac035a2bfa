package main

import (
	"fmt"
	"io"
	"slices"
)

// row is one line of the table.
type row struct {
	work, target, measured string
	// verdict is empty for a row that is only reported.
	verdict string
}

func verdict(met bool) string {
	if met {
		return "met"
	}
	return "missed"
}

func printTable(w io.Writer, rows []row) {
	table := "| Work | Target | Measured | |\n|---|---|---|---|\n"
	for _, r := range rows {
		table += fmt.Sprintf("| %s | %s | %s | %s |\n", r.work, r.target, r.measured, r.verdict)
	}
	_, _ = io.WriteString(w, table) // there is nowhere else to say it
}

// median takes the upper of two middle values.
func median[T any](values []T, of func(T) float64) float64 {
	numbers := make([]float64, len(values))
	for i, value := range values {
		numbers[i] = of(value)
	}
	slices.Sort(numbers)
	return numbers[len(numbers)/2]
}

// count writes round millions and thousands short.
func count(n int) string {
	switch {
	case n%1_000_000 == 0:
		return fmt.Sprint(n/1_000_000, "M")
	case n%1000 == 0:
		return fmt.Sprint(n/1000, "k")
	}
	return fmt.Sprint(n)
}
