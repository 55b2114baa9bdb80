package moa.gui;

import com.github.javacliparser.Option;
import com.github.javacliparser.gui.OptionEditComponent;
import javax.swing.JComboBox;
import moadrift.plugin.SpecOption;

/** Edits a {@link SpecOption}. MOA's GUI finds this class by its package and name. */
public final class SpecOptionEditComponent extends JComboBox<String>
    implements OptionEditComponent {
  private static final long serialVersionUID = 1L;

  private final Option option;

  public SpecOptionEditComponent(Option edited) {
    super(SpecOption.offered().toArray(String[]::new));
    option = edited;
    setEditable(true);
    setEditState(option.getValueAsCLIString());
  }

  @Override
  public Option getEditedOption() {
    return option;
  }

  @Override
  public void setEditState(String value) {
    setSelectedItem(value);
  }

  @Override
  public void applyState() {
    option.setValueViaCLIString(getEditor().getItem().toString());
  }
}
