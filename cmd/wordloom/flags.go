package main

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/wordloom/wordloom"
	"github.com/wordloom/wordloom/cmd/wordloom/internal/param"
)

// flagName returns the flag for an option's name in JSON.
func flagName(option string) string {
	if option == "n" {
		return "count"
	}
	return strings.ReplaceAll(option, "_", "-")
}

var shorthands = map[string]string{"output": "o", "n": "n"}

// binder makes flags of the fields of a request.
type binder struct {
	flags  *pflag.FlagSet
	params map[string]param.Param
}

func bind(cmd *cobra.Command, request any) binder { return binder{cmd.Flags(), param.Of(request)} }

// flag adds the flag for an option. The field stays zero unless it is given, so
// that the library chooses the default.
func (b binder) flag(option, help string) *pflag.Flag {
	p := b.params[option]
	flag := b.flags.VarPF(p, flagName(option), shorthands[option], help)
	switch {
	case p.Type() == "bool":
		flag.NoOptDefVal = "true"
	case option == "phrases":
		flag.NoOptDefVal = "1"
	}
	return flag
}

// usual adds flags with the help in [optionHelp].
func (b binder) usual(options ...string) {
	for _, option := range options {
		b.flag(option, optionHelp[option])
	}
}

// rejectFlags refuses those of the named flags that were given, where they
// would have no effect.
func rejectFlags(cmd *cobra.Command, where string, names ...string) error {
	for _, name := range names {
		if cmd.Flags().Changed(name) {
			return usagef("--%s has no effect %s", name, where)
		}
	}
	return nil
}

// explainFlagError says what a flag's value must be, or which flag may have been meant.
func explainFlagError(cmd *cobra.Command, err error) error {
	if invalid, ok := errors.AsType[*wordloom.OptionError](err); ok {
		return invalid
	}
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok {
		return err
	}
	name := strings.ToLower(strings.ReplaceAll(unknown.GetSpecifiedName(), "-", "_"))
	for _, ours := range []string{name, param.Equivalent(name)} {
		if cmd.Flags().Lookup(flagName(ours)) != nil {
			return fmt.Errorf("%w; did you mean --%s?", err, flagName(ours))
		}
	}
	if cmp.Or(param.Equivalent(name), name) == "kind" && strings.Contains(cmd.CommandPath(), " train") {
		return fmt.Errorf("%w; the kind of model comes first, as in: wordloom train skipgram CORPUS", err)
	}
	return err
}

// withPlainSwitches makes help show --json, where pflag would show --json[=true|false].
func withPlainSwitches(help func(*cobra.Command, []string)) func(*cobra.Command, []string) {
	return func(cmd *cobra.Command, args []string) {
		cmd.Flags().VisitAll(func(flag *pflag.Flag) {
			if flag.Value.Type() == "bool" {
				flag.Value = struct{ pflag.Value }{flag.Value} // which hides the method IsBoolFlag
			}
		})
		help(cmd, args)
	}
}
