package moa.gui;

import com.github.javacliparser.Option;
import com.github.javacliparser.gui.OptionEditComponent;
import java.awt.BorderLayout;
import java.awt.Component;
import javax.swing.JComboBox;
import javax.swing.JComponent;
import javax.swing.JPanel;
import javax.swing.JTextField;
import moadrift.plugin.ParamOption;

/** Edits a {@link ParamOption}. MOA's GUI finds this class by its package and name. */
public final class ParamOptionEditComponent extends JPanel implements OptionEditComponent {
  private static final long serialVersionUID = 1L;

  private final ParamOption option;
  private final JTextField field = new JTextField();
  private final JComboBox<String> menu;
  private String shown;

  public ParamOptionEditComponent(Option edited) {
    super(new BorderLayout());
    option = (ParamOption) edited;
    menu = new JComboBox<>(option.choices().toArray(String[]::new));
    JComponent editor = option.choices().isEmpty() ? field : menu;
    editor.setToolTipText(option.getPurpose());
    add(editor);
    showValue();
    if (option.getName().equals("preset")) {
      menu.addActionListener(event -> showPreset());
    }
  }

  @Override
  public Option getEditedOption() {
    return option;
  }

  @Override
  public void setEditState(String value) {
    field.setText(value);
    menu.setSelectedItem(value);
  }

  /** An untouched field is not applied, so that it goes on following the preset. */
  @Override
  public void applyState() {
    if (!typed().equals(shown)) {
      option.setValueViaCLIString(typed());
      shown = typed();
    }
  }

  private String typed() {
    return option.choices().isEmpty() ? field.getText() : (String) menu.getSelectedItem();
  }

  private void showValue() {
    shown = option.getValueAsCLIString();
    setEditState(shown);
  }

  private void showPreset() {
    applyState();
    for (Component sibling : getParent().getComponents()) {
      if (sibling != this && sibling instanceof ParamOptionEditComponent editor) {
        editor.option.resetToDefault();
        editor.showValue();
      }
    }
  }
}
