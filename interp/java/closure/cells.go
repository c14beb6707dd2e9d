package closure

import (
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/jobscript/jobscript/interp/java/lang"
	"github.com/jobscript/jobscript/interp/java/typed"
)

func (f *frame) cell(e typed.Expr) lang.Cell {
	switch e := e.(type) {
	case *typed.Column:
		return columnCell(e.Type, f.Cursor(e.Row), e.Index)
	case *typed.ContextVar:
		context := f.Env.Context
		return boxedCell{
			get: func() lang.Object { return context.Get(e.Slot) },
			set: func(value lang.Object) { context.Set(e.Slot, value) },
		}
	}
	return f.variable(e.(*typed.Local).Variable)
}

func (f *frame) variable(v *typed.Variable) lang.Cell {
	cell := f.cells[v]
	switch {
	case cell != nil:
	case v.Routine != nil:
		cell = f.staticField(v)
	case v.Shared:
		shared, key := f.Env.Shared, v.Name+"@"+strconv.Itoa(v.Declared.Span().Start)
		cell = boxedCell{
			get: func() lang.Object {
				if value := shared.Value(key); value != nil {
					return value
				}
				return v.Type.Zero()
			},
			set: func(value lang.Object) { shared.Set(key, value) },
		}
	default:
		cell = lang.RepOf(v.Type.Kind).NewCell(!v.Type.IsPrimitive())
	}
	f.cells[v] = cell
	return cell
}

// boxedCell is a variable that other threads and components can see.
type boxedCell struct {
	get func() lang.Object
	set func(lang.Object)
}

func (c boxedCell) Load() lang.Code { return lang.Eval[lang.Object](c.get) }

func (c boxedCell) Store(value lang.Code) func() {
	get := lang.As[lang.Object](value)
	return func() { c.set(lang.Detach(get())) }
}

// staticFields holds the routines' fields by name, so that a job and its children share them as in one JVM.
type staticFields struct {
	mu      sync.Mutex
	values  map[string]*atomic.Pointer[lang.Object]
	classes map[string]bool
}

// staticField initialises a field, and its class's static blocks, when code that uses it is first compiled.
func (m *Machine) staticField(v *typed.Variable) lang.Cell {
	statics := lang.Static[staticFields](m.Env.Process)
	if !m.initialising {
		statics.mu.Lock()
		m.initialising = true
		defer func() {
			m.initialising = false
			statics.mu.Unlock()
		}()
	}
	if statics.values == nil {
		statics.values, statics.classes = map[string]*atomic.Pointer[lang.Object]{}, map[string]bool{}
	}
	class := v.Routine.Class.Name
	value, linked := statics.values[class+"."+v.Name]
	if !linked {
		value = &atomic.Pointer[lang.Object]{}
		value.Store(new(v.Type.Zero()))
		statics.values[class+"."+v.Name] = value
	}
	cell := boxedCell{get: func() lang.Object { return *value.Load() }, set: func(o lang.Object) { value.Store(&o) }}
	// What initializers store outlives any batch, so they get an arena that is never recycled.
	lasting := &Machine{Env: m.Env.Fork(), initialising: true}
	defer func() { lasting.initialising = false }()
	if !linked {
		cell.Store(lasting.newFrame().expr(v.Init))()
	}
	if !statics.classes[class] {
		statics.classes[class] = true
		for _, block := range v.Routine.Initializers {
			lasting.newFrame().stmt(block)()
		}
	}
	return cell
}
