package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wordloom/wordloom"
	"github.com/wordloom/wordloom/internal/display"
	"github.com/wordloom/wordloom/option"
)

// usageError is a fault in the command line, as opposed to one in the data.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// say writes a line for the user, apart from the results.
func (a *app) say(format string, args ...any) {
	_, _ = fmt.Fprintln(a.stderr, a.spell(fmt.Sprintf(format, args...)))
}

func (a *app) note(format string, args ...any) { a.say("note: "+format, args...) }

// spell makes a message safe for a terminal, with its options spelled as flags.
func (a *app) spell(message string) string {
	return display.Printable(option.Respell(message, func(name, value string) string {
		if !hasFlag(a.root, flagName(name)) {
			return "" // it is the user's text
		}
		return strings.TrimSpace("--" + flagName(name) + " " + value)
	}))
}

func hasFlag(cmd *cobra.Command, name string) bool {
	return cmd.Flags().Lookup(name) != nil || slices.ContainsFunc(cmd.Commands(), func(sub *cobra.Command) bool { return hasFlag(sub, name) })
}

// withSuggestions adds near spellings to an error about an unknown word.
func withSuggestions(err error) error {
	if meant := suggestions(err); meant != "" {
		return fmt.Errorf("%w; did you mean %s?", err, meant)
	}
	return err
}

// suggestions lists what an unknown word may have meant, and is empty for any other error.
func suggestions(err error) string {
	unknown, ok := errors.AsType[*wordloom.UnknownWordError](err)
	if !ok {
		return ""
	}
	var words []string
	for _, key := range unknown.Suggestions() {
		word := key.Word
		for _, label := range labelField(key) {
			word += fmt.Sprintf(" (%s)", label)
		}
		words = append(words, word)
	}
	return strings.Join(words, ", ")
}

func isUnknown(err error) bool {
	_, unknown := errors.AsType[*wordloom.UnknownWordError](err)
	return unknown
}
