// SPDX-License-Identifier: GPL-2.0
/* What surrounds the chip: its PCI function, its EPROM and its firmware files. */
#include <linux/crc32.h>
#include <linux/debugfs.h>
#include "model.h"

static unsigned int adapters = 1;
module_param(adapters, uint, 0644);
MODULE_PARM_DESC(adapters, "How many slots hold a modelled chip");

static bool manager = true;
module_param(manager, bool, 0644);
MODULE_PARM_DESC(manager, "Whether a subnet manager runs from the start");

struct chip chips[MAX_CHIPS];
static struct pci_driver *real_driver, wrapper;
static struct pci_ops *real_ops, dressed_ops;
static struct dentry *debugfs_root;
static u32 platform_config[256];

#define GEN3_X16 (PCI_EXP_LNKSTA_CLS_8_0GB | 16 << PCI_EXP_LNKSTA_NLW_SHIFT)
#define FABRIC_CLASS 0x020800
#define PCI_REVISION 0x11

/* At Gen3 from the start, the driver skips its PCIe firmware and its reset of the bus. */
static int dressed_read(struct pci_bus *bus, unsigned int devfn, int where, int size, u32 *value)
{
	struct pci_dev *pdev = list_first_entry_or_null(&bus->devices, struct pci_dev, bus_list);
	int dword = where & ~3, error;
	struct chip *chip = chip_of(pdev);
	u32 v;

	if (!pdev || devfn != pdev->devfn)
		return real_ops->read(bus, devfn, where, size, value);
	error = real_ops->read(bus, devfn, dword, 4, &v);
	if (dword == PCI_VENDOR_ID)
		v = PCI_DEVICE_ID_INTEL0 << 16 | PCI_VENDOR_ID_INTEL;
	else if (dword == PCI_CLASS_REVISION)
		v = FABRIC_CLASS << 8 | PCI_REVISION;
	else if (dword == pdev->pcie_cap + PCI_EXP_LNKCAP)
		v = (v & ~0x3ff) | GEN3_X16;
	else if (dword == pdev->pcie_cap + PCI_EXP_LNKCTL)
		v = (v & ~0x3ff0000) | (chip->knob.pcie_generation | chip->knob.pcie_width << PCI_EXP_LNKSTA_NLW_SHIFT) << 16;
	else if (dword == pdev->pcie_cap + PCI_EXP_LNKCAP2)
		v |= PCI_EXP_LNKCAP2_SLS_2_5GB | PCI_EXP_LNKCAP2_SLS_5_0GB | PCI_EXP_LNKCAP2_SLS_8_0GB;
	*value = v >> 8 * (where & 3) & GENMASK(8 * size - 1, 0);
	return error;
}

static void dress(struct pci_dev *pdev)
{
	real_ops = pdev->bus->ops;
	dressed_ops = *real_ops;
	dressed_ops.read = dressed_read;
	pci_bus_set_ops(pdev->bus, &dressed_ops);
	pdev->vendor = pdev->subsystem_vendor = PCI_VENDOR_ID_INTEL;
	pdev->device = PCI_DEVICE_ID_INTEL0;
	pdev->subsystem_device = 0x2628;
	pdev->class = FABRIC_CLASS;
	pdev->revision = PCI_REVISION;
}

struct chip *chip_of(struct pci_dev *pdev)
{
	int n;

	for (n = 0; n < min_t(int, adapters, MAX_CHIPS); n++)
		if (chips[n].pdev == pdev)
			return &chips[n];
	return NULL;
}

resource_size_t model_bar(struct pci_dev *pdev)
{
	return (chip_of(pdev)->number + 1ull) << 40;
}

int model_request_irq(struct pci_dev *pdev, unsigned int vector, irq_handler_t handler, void *arg)
{
	struct chip *chip = chip_of(pdev);

	if (vector >= VECTORS)
		return -ENOSPC;
	chip->vector[vector].arg = arg;
	smp_store_release(&chip->vector[vector].handler, handler);
	return 0;
}

void model_free_irq(struct pci_dev *pdev, unsigned int vector)
{
	struct chip *chip = chip_of(pdev);

	WRITE_ONCE(chip->vector[vector].handler, NULL);
	flush_work(&chip->interrupt_work);
}

/* One image does for all four files: a header that passes the driver's checks, and 8 bytes. */
int model_firmware(const struct firmware **firmware, const char *name)
{
	enum { HEADER = 161, KEYS = 66, PAYLOAD = 2 };
	static const u32 words[HEADER + KEYS + PAYLOAD] __aligned(8) = {
		6, HEADER, 0x10000, 0, PCI_VENDOR_ID_INTEL, 0, HEADER + PAYLOAD, 64, 64, 1
	};
	static const struct firmware image = { .size = sizeof(words), .data = (const u8 *)words };

	if (!strstr(name, ".fw"))
		return -ENOENT;
	*firmware = &image;
	return 0;
}

static u32 *add_record(u32 *at, u32 table, bool is_data, const void *content, u32 words)
{
	at[0] = table << PLATFORM_CONFIG_HEADER_TABLE_TYPE_SHIFT |
		words << PLATFORM_CONFIG_HEADER_TABLE_LENGTH_SHIFT | is_data;
	at[1] = ~at[0];
	memcpy(at + 2, content, 4 * words);
	at[2 + words] = ~crc32_le(~0, content, 4 * words);
	return at + 3 + words;
}

/* The board's description. Every field is a byte, so a field's number is also its offset. */
static void write_platform_config(void)
{
	u8 data[PLATFORM_CONFIG_TABLE_MAX][32] = {
		[PLATFORM_CONFIG_SYSTEM_TABLE] = {
			[SYSTEM_TABLE_META_VERSION] = 5, [SYSTEM_TABLE_QSFP_POWER_CLASS_MAX] = 7,
		},
		[PLATFORM_CONFIG_PORT_TABLE] = { [PORT_TABLE_PORT_TYPE] = PORT_TYPE_QSFP },
	};
	u32 layout[PORT_TABLE_MAX], *at = platform_config + 2, n;

	for (n = 0; n < ARRAY_SIZE(layout); n++)
		layout[n] = 8 << METADATA_TABLE_FIELD_LEN_SHIFT | 8 * n;
	for (n = PLATFORM_CONFIG_SYSTEM_TABLE; n <= PLATFORM_CONFIG_TX_PRESET_TABLE; n++) {
		at = add_record(at, n, false, layout, ARRAY_SIZE(layout));
		at = add_record(at, n, true, data[n], sizeof(data[n]) / 4);
	}
	platform_config[0] = PLATFORM_CONFIG_MAGIC_NUM;
	platform_config[1] = at - platform_config;
}

u32 eprom_word(u32 address)
{
	u32 index = (address - SZ_128K) / 4;

	return index < ARRAY_SIZE(platform_config) ? platform_config[index] : 0;
}

static void unplug(struct chip *chip)
{
	chip_power_off(chip);
	pci_bus_set_ops(chip->pdev->bus, real_ops);
	chip->pdev = NULL;
}

static int probe(struct pci_dev *pdev, const struct pci_device_id *id)
{
	struct chip *chip = chip_of(NULL);
	int error;

	if (!chip)
		return -ENODEV;
	memset(chip, 0, sizeof(*chip));
	chip->number = chip - chips;
	error = chip_power_on(chip);
	if (error)
		return error;
	chip->knob.sm = manager;
	chip->pdev = pdev;
	dress(pdev);
	error = real_driver->probe(pdev, id);
	if (error)
		unplug(chip);
	else
		control_add(chip, debugfs_root);
	return error;
}

static void remove(struct pci_dev *pdev)
{
	struct chip *chip = chip_of(pdev);

	debugfs_remove(chip->debugfs);
	chip->knob.sm = 0;
	chip->knob.lost_commands = 0;
	cancel_delayed_work_sync(&chip->manager_work);
	cancel_work_sync(&chip->repress_work);
	real_driver->remove(pdev);
	unplug(chip);
}

int model_register(struct pci_driver *driver)
{
	int error;

	write_platform_config();
	real_driver = driver;
	wrapper = *driver;
	wrapper.probe = probe;
	wrapper.remove = remove;
	debugfs_root = debugfs_create_dir("hfi-chip", NULL);
	error = pci_register_driver(&wrapper);
	if (error)
		debugfs_remove(debugfs_root);
	return error;
}

void model_unregister(struct pci_driver *driver)
{
	pci_unregister_driver(&wrapper);
	debugfs_remove(debugfs_root);
}
