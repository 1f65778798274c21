// SPDX-License-Identifier: GPL-2.0
/* debugfs: hfi-chip/N/command takes one command a write, and `knobs` and `tallies` show those. */
#include <linux/debugfs.h>
#include "model.h"

static const struct { const char *name; u32 value; } symbols[] = {
#define R(name) { #name, name },
#include "register-names.h"
};

static int symbol(const char *name, u32 *value)
{
	int n;

	for (n = 0; n < ARRAY_SIZE(symbols); n++) {
		*value = symbols[n].value;
		if (!strcmp(name, symbols[n].name))
			return 0;
	}
	return kstrtou32(name, 0, value);
}

/* NAME, or NAME+INDEX+... for an element of an array. */
static int register_offset(char *text, u32 *offset)
{
	u32 index;

	if (symbol(strsep(&text, "+"), offset))
		return -EINVAL;
	while (text) {
		if (symbol(strsep(&text, "+"), &index))
			return -EINVAL;
		*offset += 8 * index;
	}
	return *offset && *offset < TXE_PIO_SEND ? 0 : -EINVAL;
}

static int set_rate(struct chip *chip, u32 offset, u64 per_second)
{
	int n;

	for (n = 0; n < MAX_RATES; n++) {
		if (chip->rate[n].offset && chip->rate[n].offset != offset)
			continue;
		chip->rate[n].offset = offset;
		chip->rate[n].per_second = per_second;
		return 0;
	}
	return -ENOSPC;
}

static u64 *knob(struct chip *chip, const char *wanted)
{
#define X(name, initial) if (!strcmp(wanted, #name)) return &chip->knob.name;
	KNOBS(X)
#undef X
	return NULL;
}

/* Counters that the driver keeps in memory, and that only packets would move, by their hw_counters names. */
static u64 *software_counter(struct chip *chip, const char *name)
{
	struct hfi1_devdata *device = driver_of(chip);
	struct hfi1_pportdata *port = device->pport;
	struct rvt_ibport *verbs = &port->ibport_data.rvp;
	const struct { const char *name; u64 *value; } counters[] = {
		{ "XmitDscd", &port->port_xmit_discards }, { "SwLinkDown", &port->link_downed },
		{ "XmitCstrErr", &port->port_xmit_constraint_errors },
		{ "RcvCstrErr", &port->port_rcv_constraint_errors },
		{ "RcResend", &verbs->n_rc_resends }, { "RcTimeOut", &verbs->n_rc_timeouts },
		{ "RnrNak", &verbs->n_rnr_naks }, { "SeqNak", &verbs->n_seq_naks },
		{ "OtherNak", &verbs->n_other_naks }, { "PktDrop", &verbs->n_pkt_drops },
		{ "DmaWait", &verbs->n_dmawait }, { "PioWait", &device->verbs_dev.n_piowait },
		{ "CceErrStatusAggregatedCnt", &device->sw_cce_err_status_aggregate },
	};
	unsigned int index;

	for (index = 0; index < ARRAY_SIZE(counters); index++)
		if (!strcmp(name, counters[index].name))
			return counters[index].value;
	if (sscanf(name, "XmitDscdVl+%u", &index) == 1 && index < C_VL_COUNT)
		return &port->port_xmit_discards_vl[index];
	return NULL;
}

static int obey(struct chip *chip, const char *verb, char *name, u64 value)
{
	u32 offset;
	u64 *target;

	if (!strcmp(verb, "set") && (target = knob(chip, name))) {
		*target = value;
		link_knobs_changed(chip);
		wake_up_all(&chip->unstuck);
	} else if (!strcmp(verb, "poke") && !strcmp(name, "nfreectxts")) {
		driver_of(chip)->freectxts = value;
	} else if (!strcmp(verb, "poke") && (target = software_counter(chip, name))) {
		*target = value;
	} else if (!strcmp(verb, "write") && !register_offset(name, &offset)) {
		chip_add(chip, offset, value - REG(chip, offset));
	} else if (!strcmp(verb, "add") && !register_offset(name, &offset)) {
		chip_add(chip, offset, value);
	} else if (!strcmp(verb, "rate") && !register_offset(name, &offset)) {
		return set_rate(chip, offset, value);
	} else if (!strcmp(verb, "eeprom") && !kstrtou32(name, 0, &offset)) {
		*cable_byte(chip, offset >> 8, offset) = value;
	} else if (!strcmp(verb, "drop") && !strcmp(name, "reason")) {
		link_drop(chip, value);
	} else if (!strcmp(verb, "cable") && !strcmp(name, "kind") && value <= OPTICAL) {
		cable_plug(chip, value);
	} else if (!strcmp(verb, "sweep")) {
		mod_delayed_work(system_long_wq, &chip->manager_work, 0);
	} else {
		return -EINVAL;
	}
	return 0;
}

static ssize_t command_write(struct file *file, const char __user *buffer, size_t size, loff_t *position)
{
	struct chip *chip = file->private_data;
	char line[160] = "", verb[16] = "", name[96] = "", number[32] = "0";
	u64 value;
	int error;

	if (size >= sizeof(line) || copy_from_user(line, buffer, size))
		return -EINVAL;
	sscanf(line, "%15s %95s %31s", verb, name, number);
	if (kstrtou64(number, 0, &value))
		return -EINVAL;
	spin_lock_irq(&chip->lock);
	error = obey(chip, verb, name, value);
	spin_unlock_irq(&chip->lock);
	if (!strcmp(verb, "sweep"))
		flush_delayed_work(&chip->manager_work);
	return error ?: size;
}

static const struct file_operations command_fops = { .owner = THIS_MODULE, .open = simple_open, .write = command_write };

static int knobs_show(struct seq_file *out, void *unused)
{
	struct chip *chip = out->private;

#define X(name, initial) seq_printf(out, "%s\t%llu\n", #name, chip->knob.name);
	KNOBS(X)
#undef X
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(knobs);

static int tallies_show(struct seq_file *out, void *unused)
{
	struct chip *chip = out->private;

#define X(name) seq_printf(out, "%s\t%llu\n", #name, chip->tally.name);
	TALLIES(X)
#undef X
	for (int n = 0; n < MAX_MAD_KINDS && chip->mads[n].count; n++) {
		u64 kind = chip->mads[n].kind;

		seq_printf(out, "mad version=0x%02x class=0x%02x method=0x%02x attribute=0x%04x\t%llu\n",
			   (u8)(kind >> 32), (u8)(kind >> 24), (u8)(kind >> 16), (u16)kind, chip->mads[n].count);
	}
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(tallies);

void control_add(struct chip *chip, struct dentry *root)
{
	char name[8];

	snprintf(name, sizeof(name), "%u", chip->number);
	chip->debugfs = debugfs_create_dir(name, root);
	debugfs_create_file("command", 0200, chip->debugfs, chip, &command_fops);
	debugfs_create_file("knobs", 0400, chip->debugfs, chip, &knobs_fops);
	debugfs_create_file("tallies", 0400, chip->debugfs, chip, &tallies_fops);
	debugfs_create_file("wire", 0600, chip->debugfs, chip, &wire_fops);
}
