package group

import (
	"slices"

	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/java/jdk"
	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/rows"
)

func (g *grouping) newKey(l *component.Lane) component.KeyFunc {
	return partitionKey(l, g.reads[:g.keys], nil)
}

func (u *uniqueness) newKey(l *component.Lane) component.KeyFunc {
	return partitionKey(l, u.keys, u.folded)
}

// partitionKey is the same for rows of one group. That 1.0 and 1.00 always share it does no harm where they are two.
func partitionKey(l *component.Lane, columns, folded []int) component.KeyFunc {
	env := l.Env.Fork()
	return func(key []byte, in *batch.Batch, row int) []byte {
		for i, column := range columns {
			if v := in.Cols[column]; slices.Contains(folded, i) && !v.Null[row] {
				key = lang.AppendText(key, jdk.ToLowerCase(env, v.Strings[row]))
				env.Recycle()
			} else {
				key = rows.AppendKey(key, v, row, true)
			}
		}
		return key
	}
}
