package cli

import (
	"errors"
	"math"
	"strconv"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"
)

// requirePositive checks those of the named number flags that were given. In
// the library a zero would quietly mean the default.
func requirePositive(cmd *cobra.Command, names ...string) error {
	for _, name := range names {
		flag := cmd.Flags().Lookup(name)
		if flag == nil || !flag.Changed {
			continue
		}
		if x, err := strconv.ParseFloat(flag.Value.String(), 64); err != nil || !(x > 0) {
			return usagef("--%s is %s, but must be above 0", name, flag.Value)
		}
	}
	return nil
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

// byteSize is a flag such as 512MB or 2GiB.
type byteSize int64

func (b *byteSize) Set(text string) error {
	n, err := humanize.ParseBytes(text)
	if err != nil || n > math.MaxInt64 {
		return errors.New("write a size such as 512MB or 2GiB")
	}
	*b = byteSize(n)
	return nil
}

func (b *byteSize) String() string { return strconv.FormatInt(int64(*b), 10) }

func (*byteSize) Type() string { return "size" }
