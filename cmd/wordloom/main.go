// Command wordloom trains, queries and tests word vectors.
package main

import (
	"os"

	"github.com/wordloom/wordloom/internal/cli"
)

func main() { os.Exit(cli.Main()) }
